//! circom's own functions, which stay in the module. They get the cases that have no meaning to follow: a division
//! by zero, which traps, and operands that circom overwrites while it still reads them.

use crate::value::Value;

// SAFETY: they touch only their values, and scratch memory that holds none of ours while an export's last call runs.
#[link(wasm_import_module = "original")]
unsafe extern "C" {
    pub safe fn Fr_idiv(result: &Value, a: &Value, b: &Value);
    pub safe fn Fr_mod(result: &Value, a: &Value, b: &Value);
    pub safe fn Fr_pow(result: &Value, a: &Value, b: &Value);
    pub safe fn Fr_shl(result: &Value, a: &Value, b: &Value);
    pub safe fn Fr_shr(result: &Value, a: &Value, b: &Value);
}
