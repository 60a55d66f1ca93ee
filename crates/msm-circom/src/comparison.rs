//! Comparisons of signed numbers, from -(p - 1)/2 to (p - 1)/2.

use msm_core::field::uint;

use crate::value::{Value, in_one_form, shorts};
use crate::{field, words};

#[inline(always)]
fn are_equal(a: &Value, b: &Value) -> bool {
    shorts(a, b).map_or_else(|| long_are_equal(a, b), |(a, b)| a == b)
}

#[inline(never)]
fn long_are_equal(a: &Value, b: &Value) -> bool {
    let (a, b, _) = in_one_form(a, b);
    words::are_equal(&a, &b)
}

#[inline(always)]
fn is_less(a: &Value, b: &Value) -> bool {
    shorts(a, b).map_or_else(|| long_is_less(a, b), |(a, b)| a < b)
}

#[inline(never)]
fn long_is_less(a: &Value, b: &Value) -> bool {
    let (a, b) = (a.plain(), b.plain());
    let is_negative = field::is_negative(&a);
    if is_negative == field::is_negative(&b) { uint::is_less(&a, &b) } else { is_negative }
}

#[unsafe(export_name = "Fr_eqR")]
extern "C" fn test_equal(a: &Value, b: &Value) -> bool {
    are_equal(a, b)
}

#[unsafe(export_name = "Fr_eq")]
extern "C" fn equal(result: &Value, a: &Value, b: &Value) {
    result.set_short(are_equal(a, b).into());
}

#[unsafe(export_name = "Fr_neq")]
extern "C" fn unequal(result: &Value, a: &Value, b: &Value) {
    result.set_short((!are_equal(a, b)).into());
}

#[unsafe(export_name = "Fr_lt")]
extern "C" fn less(result: &Value, a: &Value, b: &Value) {
    result.set_short(is_less(a, b).into());
}

#[unsafe(export_name = "Fr_gt")]
extern "C" fn greater(result: &Value, a: &Value, b: &Value) {
    result.set_short(is_less(b, a).into());
}

#[unsafe(export_name = "Fr_leq")]
extern "C" fn at_most(result: &Value, a: &Value, b: &Value) {
    result.set_short((!is_less(b, a)).into());
}

#[unsafe(export_name = "Fr_geq")]
extern "C" fn at_least(result: &Value, a: &Value, b: &Value) {
    result.set_short((!is_less(a, b)).into());
}
