//! Division with a remainder, of numbers from 0 to p - 1.

use crate::value::{Value, shorts};
use crate::{original, words};

#[unsafe(export_name = "Fr_idiv")]
extern "C" fn quotient(result: &Value, a: &Value, b: &Value) {
    match shorts(a, b) {
        Some((a @ 0.., b @ 1..)) => result.set_short(a / b),
        _ => long_quotient(result, a, b),
    }
}

#[inline(never)]
fn long_quotient(result: &Value, a: &Value, b: &Value) {
    match b.plain() {
        divisor if words::is_zero(&divisor) => original::Fr_idiv(result, a, b),
        divisor => result.set_plain(words::divide(&a.plain(), &divisor).0),
    }
}

#[unsafe(export_name = "Fr_mod")]
extern "C" fn remainder(result: &Value, a: &Value, b: &Value) {
    match shorts(a, b) {
        Some((dividend @ 0.., divisor @ 1..)) if !result.is(b) => result.set_short(dividend % divisor),
        _ => long_remainder(result, a, b),
    }
}

#[inline(never)]
fn long_remainder(result: &Value, a: &Value, b: &Value) {
    match b.plain() {
        divisor if words::is_zero(&divisor) || result.is(b) => original::Fr_mod(result, a, b),
        divisor => result.set_plain(words::divide(&a.plain(), &divisor).1),
    }
}
