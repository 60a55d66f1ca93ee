//! The operations of the field.

use msm_core::field::uint;

use crate::field::{self, BITS};
use crate::value::{Value, in_one_form, shorts};
use crate::{original, words};

#[unsafe(export_name = "Fr_add")]
extern "C" fn add(result: &Value, a: &Value, b: &Value) {
    match shorts(a, b) {
        Some((a, b)) => result.set_integer(i64::from(a) + i64::from(b)),
        None => long_add(result, a, b),
    }
}

#[inline(never)]
fn long_add(result: &Value, a: &Value, b: &Value) {
    let (a, b, is_montgomery) = in_one_form(a, b);
    result.set_words(field::add(&a, &b), is_montgomery);
}

#[unsafe(export_name = "Fr_sub")]
extern "C" fn sub(result: &Value, a: &Value, b: &Value) {
    match shorts(a, b) {
        Some((a, b)) => result.set_integer(i64::from(a) - i64::from(b)),
        None => long_sub(result, a, b),
    }
}

#[inline(never)]
fn long_sub(result: &Value, a: &Value, b: &Value) {
    let (a, b, is_montgomery) = in_one_form(a, b);
    result.set_words(field::sub(&a, &b), is_montgomery);
}

#[unsafe(export_name = "Fr_neg")]
extern "C" fn negate(result: &Value, a: &Value) {
    match a.short() {
        Some(a) => result.set_integer(-i64::from(a)),
        None => times_short(result, a, -1),
    }
}

#[unsafe(export_name = "Fr_mul")]
extern "C" fn multiply(result: &Value, a: &Value, b: &Value) {
    match shorts(a, b) {
        Some((a, b)) => result.set_integer(i64::from(a) * i64::from(b)),
        None => long_multiply(result, a, b),
    }
}

#[inline(never)]
fn long_multiply(result: &Value, a: &Value, b: &Value) {
    match (a.short(), b.short()) {
        (Some(factor), _) => times_short(result, b, factor),
        (_, Some(factor)) => times_short(result, a, factor),
        _ if a.is_montgomery() || b.is_montgomery() => result.set_product(a, b),
        _ if is_half_size(a) && is_half_size(b) => {
            result.set_plain(words::product_of_halves(&a.words(), &b.words()));
        }
        _ => {
            b.montgomery();
            result.set_product(a, b);
        }
    }
}

/// The product of two such values needs no reduction.
#[inline(always)]
fn is_half_size(plain: &Value) -> bool {
    let words = plain.words();
    words::is_zero(&words[4..]) && words[3] >> ((BITS - 1) / 2 - 96) == 0
}

#[inline(never)]
fn times_short(result: &Value, long: &Value, factor: i32) {
    match factor {
        0 => result.set_short(0),
        1 => result.set(long),
        _ => result.set_words(field::times_short(&long.words(), factor), long.is_montgomery()),
    }
}

/// Zero for a divisor of zero.
#[unsafe(export_name = "Fr_div")]
extern "C" fn divide(result: &Value, a: &Value, b: &Value) {
    match b.short() {
        Some(own_inverse @ -1..=1) => result.set_short(own_inverse),
        Some(short) => result.set_plain(field::inverse_of_short(short)),
        None => long_invert(result, b),
    }
    multiply(result, result, a);
}

/// The inverse is plain, so that its product with `a` is too, and is seen to be 1.
#[inline(never)]
fn long_invert(result: &Value, a: &Value) {
    result.set_words(field::inverse(&a.montgomery()), true);
    result.plain();
}

#[unsafe(export_name = "Fr_pow")]
extern "C" fn power(result: &Value, base: &Value, exponent: &Value) {
    if exponent.is(base) || exponent.is(result) {
        return original::Fr_pow(result, base, exponent);
    }
    match shorts(base, exponent) {
        Some((2, exponent @ 0..63)) => result.set_integer(1 << exponent),
        _ => square_and_multiply(result, base, exponent),
    }
}

#[inline(never)]
fn square_and_multiply(result: &Value, base: &Value, exponent: &Value) {
    let (exponent, power) = (exponent.plain(), Value::default());
    power.set_short(1);
    for bit in (0..uint::bit_length(&exponent)).rev() {
        multiply(&power, &power, &power);
        if uint::bits(&exponent, bit, 1) != 0 {
            multiply(&power, &power, base);
        }
    }
    result.set(&power);
}
