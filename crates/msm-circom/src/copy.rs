//! Values on their way from one place to another, or out of the field.

use crate::field::{self, P};
use crate::value::Value;
use crate::words;

#[unsafe(export_name = "Fr_copy")]
extern "C" fn copy(result: &Value, a: &Value) {
    result.set(a);
}

/// Copies upwards, as circom does, even if the ranges overlap.
#[unsafe(export_name = "Fr_copyn")]
unsafe extern "C" fn copy_all(results: *const Value, values: *const Value, count: usize) {
    for i in 0..count {
        // SAFETY: the circuit gives `count` values at each pointer.
        unsafe { (*results.add(i)).set(&*values.add(i)) };
    }
}

#[unsafe(export_name = "Fr_toLongNormal")]
extern "C" fn make_long_and_plain(a: &Value) {
    a.make_long_and_plain();
}

/// The low 32 bits of the signed number, for an index.
#[unsafe(export_name = "Fr_toInt")]
extern "C" fn to_index(a: &Value) -> i32 {
    a.short().unwrap_or_else(|| long_to_index(a))
}

#[inline(never)]
fn long_to_index(a: &Value) -> i32 {
    let plain = a.plain();
    plain[0].wrapping_sub(if field::is_negative(&plain) { P[0] } else { 0 }) as i32
}

#[unsafe(export_name = "Fr_isTrue")]
extern "C" fn is_true(a: &Value) -> bool {
    a.short().map_or_else(|| long_is_true(a), |short| short != 0)
}

#[inline(never)]
fn long_is_true(a: &Value) -> bool {
    !words::is_zero(&a.words())
}
