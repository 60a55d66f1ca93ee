//! The wasm-bindgen surface of `msm-core`, for one curve and one backend. Only `js/` calls it.
//!
//! An instance runs one command at a time. A long one has a `start` function, and `step` runs it in slices. Objects
//! are named by ids that the caller picks, and a group is 0 or 1.

mod bases;
mod command;
mod dealt;
mod failure;
#[cfg(has_prover)]
mod groth16;
mod groups;
mod hasher;
mod host;
mod js;
mod msm;
mod ntt;
mod objects;
#[cfg(has_pairing)]
mod pairing;
mod pointwise;
#[cfg(all(feature = "threads", target_feature = "atomics"))]
pub mod pool;
mod scalars;
mod testing;
mod trap;
mod values;
mod vectors;
mod wipe;

use msm_core::codec::{CountPrefix, Format, formats_of};
use msm_core::curve::{Curve, Group, LanesOf, StoredOf};
use msm_core::field::{Field, Lanes, PrimeField, known_answers_hold};
use msm_core::scalars::ScalarFormat;
use wasm_bindgen::prelude::*;

use groups::{G1, G2};
use js::{array, json, object, object_of};
use values::name_of;

include!(concat!(env!("OUT_DIR"), "/curve.rs"));

const ORDER_BITS: u32 = <Spec as Curve>::Scalar::BITS;

/// The curve, its groups and their formats, as JSON.
#[wasm_bindgen]
pub fn describe() -> String {
    let hex =
        |words: [u32; 8]| words.iter().rfold(String::from("0x"), |text, word| format!("{text}{word:08x}"));
    let description = object! {
        curve: Spec::NAME,
        backend: LanesOf::<G1>::BACKEND,
        shared: cfg!(target_feature = "atomics"),
        order: hex(<Spec as Curve>::Scalar::MODULUS),
        roots: array(ntt::roots_of_unity().map(|root| hex(root.to_integer()).into())),
        groups: array([describe_group::<G1>()].into_iter().chain(Spec::HAS_G2.then(describe_group::<G2>))),
    };
    #[cfg(has_prover)]
    js::set(&description, "quotientRowBytes", &groth16::describe_quotient());
    json(&description)
}

fn describe_group<G: Group<Curve = Spec>>() -> JsValue {
    let describe_format = |format: &Format| {
        let description = object! {
            size: format.size::<G::Field>(),
            countPrefix: name_of(&CountPrefix::NAMES, format.count_prefix),
            scalarFormat: name_of(&ScalarFormat::NAMES, format.scalar_format),
        };
        (format.name, description)
    };
    object! {
        degree: G::Field::DEGREE,
        fieldBytes: <G::Field as Field>::Prime::BYTES,
        pointMemory: 2 * size_of::<StoredOf<G>>(),
        tablePointBytes: Format::TABLE.size::<G::Field>(),
        formats: object_of(&formats_of::<G>().map(describe_format).collect::<Vec<_>>()),
    }
}

/// Whether this thread computes rightly with this build's kernels.
#[wasm_bindgen(js_name = selfTest)]
pub fn self_test() -> bool {
    known_answers_hold(&G1::GENERATOR.x)
        && known_answers_hold(&G2::GENERATOR.x)
        && known_answers_hold(&<Spec as Curve>::Scalar::ONE)
}
