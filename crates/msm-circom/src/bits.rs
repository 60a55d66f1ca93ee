//! Operations on the bits of numbers from 0 to p - 1. A result is cut to the bits of p, and then reduced.

use std::ops::{BitAnd, BitOr, BitXor};

use crate::field::{self, BITS};
use crate::original;
use crate::value::{Value, shorts};
use crate::words::{self, Words};

#[inline(never)]
fn set_bits(result: &Value, mut bits: Words) {
    bits[7] &= u32::MAX >> (256 - BITS);
    result.set_plain(field::reduce_once(&bits));
}

#[inline(always)]
fn bitwise(result: &Value, a: &Value, b: &Value, operation: impl Fn(u32, u32) -> u32) {
    match shorts(a, b) {
        Some((a @ 0.., b @ 0..)) => result.set_short(operation(a as u32, b as u32) as i32),
        _ => long_bitwise(result, a, b, operation),
    }
}

#[inline(never)]
fn long_bitwise(result: &Value, a: &Value, b: &Value, operation: impl Fn(u32, u32) -> u32) {
    let mut bits = a.plain();
    for (word, other) in bits.iter_mut().zip(b.plain()) {
        *word = operation(*word, other);
    }
    set_bits(result, bits);
}

#[unsafe(export_name = "Fr_band")]
extern "C" fn and(result: &Value, a: &Value, b: &Value) {
    bitwise(result, a, b, u32::bitand);
}

#[unsafe(export_name = "Fr_bor")]
extern "C" fn or(result: &Value, a: &Value, b: &Value) {
    bitwise(result, a, b, u32::bitor);
}

#[unsafe(export_name = "Fr_bxor")]
extern "C" fn xor(result: &Value, a: &Value, b: &Value) {
    bitwise(result, a, b, u32::bitxor);
}

#[unsafe(export_name = "Fr_bnot")]
extern "C" fn not(result: &Value, a: &Value) {
    set_bits(result, a.plain().map(|word| !word));
}

#[unsafe(export_name = "Fr_shl")]
extern "C" fn shift_left(result: &Value, a: &Value, count: &Value) {
    match shorts(a, count) {
        Some((a @ 0.., count @ 0..31)) => result.set_integer(i64::from(a) << count),
        _ if result.is(a) => original::Fr_shl(result, a, count),
        _ => long_shift(result, a, count, true),
    }
}

#[unsafe(export_name = "Fr_shr")]
extern "C" fn shift_right(result: &Value, a: &Value, count: &Value) {
    match shorts(a, count) {
        Some((a @ 0.., count @ 0..32)) => result.set_short(a >> count),
        _ if result.is(a) => original::Fr_shr(result, a, count),
        _ => long_shift(result, a, count, false),
    }
}

/// A negative count shifts the other way, and one as large as the bits of p gives zero.
#[inline(never)]
fn long_shift(result: &Value, a: &Value, count: &Value, is_left: bool) {
    match count.shortened() {
        Some(count) if count.unsigned_abs() < BITS => {
            if is_left == (count >= 0) {
                set_bits(result, words::shift_left(&a.plain(), count.unsigned_abs()));
            } else {
                result.set_plain(words::shift_right(&a.plain(), count.unsigned_abs()));
            }
        }
        _ => result.set_short(0),
    }
}
