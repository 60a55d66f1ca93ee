//! The Rust side of a kernel set: its symbols and constants, as a call of `msm-core`'s `kernel_set!`.

use std::fmt::Write;

use num_bigint::BigInt;
use num_traits::One;

use crate::KernelSet;

/// Rust source that declares `set` for the type named `field`.
pub fn declarations(set: &KernelSet, field: &str) -> String {
    let radix = &set.radix;
    let p = &radix.modulus;
    // The portable element has its own Montgomery radix; one multiplication converts either way.
    let portable_radix = (BigInt::one() << p.bits().next_multiple_of(32)) % p;
    let inverse = portable_radix.modinv(p).expect("the modulus is odd");
    let from_portable = radix.montgomery_radix().pow(2) * inverse % p;

    let mut source = format!(
        "kernel_set! {{\n    name: {0:?}{field}Kernels,\n    field: {field},\n    layout: {0:?},\n",
        set.backend
    );
    let mut field =
        |name: &str, value: String| writeln!(source, "    {name}: {value},").expect("a string grows");
    field("limbs", radix.len().to_string());
    field("limb_bits", radix.limb_bits.to_string());
    field("from_portable", format!("{:?}", radix.balanced_limbs(&from_portable)));
    field("to_portable", format!("{:?}", radix.balanced_limbs(&portable_radix)));
    field("constants", format!("{:?}", set.constants));
    for kernel in &set.kernels {
        let operands = ["a", "b", "c", "d", "e"][..kernel.operands].join(", ");
        writeln!(source, "    fn {}({operands}) = {:?};", kernel.name, set.symbol(kernel))
            .expect("a string grows");
    }
    source + "}\n"
}
