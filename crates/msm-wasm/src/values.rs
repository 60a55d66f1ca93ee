//! Arguments from JavaScript, and results for it.

use js_sys::Uint8Array;
use msm_core::Error;
use msm_core::bases::{Seed, Validation};
use msm_core::plan::{self, Accumulator, Method, Plan};
use msm_core::runtime::{Buffer, Memory};
use wasm_bindgen::prelude::*;

use crate::failure::{Failure, unknown};
use crate::host;
use crate::js::object;

/// Declares an object that JavaScript passes: its getters here, and its type in wasm-bindgen's declarations,
/// which `js/wasm/surface.ts` is checked against.
macro_rules! argument {
    ($name:ident as $typescript_name:literal { $($field:ident: $type:ty = $typescript:literal,)* }) => {
        const _: () = {
            #[wasm_bindgen(typescript_custom_section)]
            const TYPE: &str = concat!("export type ", $typescript_name, " = { ", $(stringify!($field), $typescript, "; ",)* "};");
        };

        #[wasm_bindgen]
        extern "C" {
            #[wasm_bindgen(typescript_type = $typescript_name)]
            pub type $name;
            $(#[wasm_bindgen(method, getter)]
            pub fn $field(this: &$name) -> $type;)*
        }
    };
}

argument!(TableShape as "TableShape" {
    method: String = ": string",
    rows: u32 = ": number",
    stride: u32 = ": number",
});
argument!(Tuning as "Tuning" {
    accumulator: Option<String> = "?: string",
    window: Option<u32> = "?: number",
    glv: Option<bool> = "?: boolean",
    method: Option<String> = "?: string",
    threads: Option<usize> = "?: number",
});
argument!(ScalarInput as "ScalarInput" {
    bytes: Uint8Array = ": Uint8Array",
    format: String = ": string",
    reduce: bool = ": boolean",
    vector: Option<u32> = "?: number",
});
argument!(SumInput as "SumInput" {
    bases: u32 = ": number",
    scalars: usize = ": number",
    offset: usize = ": number",
    output: String = ": string",
    tuning: Option<Tuning> = "?: Tuning",
});

pub fn parse<T: Copy>(names: &[(&str, T)], name: &str) -> Result<T, Failure> {
    names.iter().find(|(known, _)| *known == name).map(|&(_, value)| value).ok_or_else(|| unknown(name))
}

pub fn name_of<T: PartialEq>(names: &[(&'static str, T)], value: Option<T>) -> JsValue {
    names
        .iter()
        .find(|(_, known)| Some(known) == value.as_ref())
        .map_or(JsValue::NULL, |&(name, _)| name.into())
}

pub fn accumulator(name: Option<String>) -> Result<Option<Accumulator>, Failure> {
    name.map(|name| parse(&Accumulator::NAMES, &name)).transpose()
}

/// For a check that draws random subsets or weights.
pub fn seed() -> Result<Seed, Failure> {
    host::seed().ok_or_else(|| {
        Failure::new("UNSUPPORTED", "the subgroup check needs crypto.getRandomValues, which is missing here")
    })
}

pub fn validation(name: &str) -> Result<Validation, Failure> {
    match name {
        "none" => Ok(Validation::None),
        "curve" => Ok(Validation::Curve),
        "subgroup" => seed().map(Validation::Subgroup),
        _ => Err(unknown(name)),
    }
}

pub fn tuning(tuning: Option<Tuning>) -> Result<plan::Tuning, Failure> {
    let Some(tuning) = tuning else { return Ok(plan::Tuning::default()) };
    Ok(plan::Tuning {
        accumulator: accumulator(tuning.accumulator())?,
        window: tuning.window(),
        glv: tuning.glv(),
        method: tuning.method().map(|name| parse(&Method::NAMES, &name)).transpose()?,
        threads: tuning.threads(),
    })
}

pub fn shape(shape: &TableShape, order_bits: u32) -> Result<plan::TableShape, Failure> {
    plan::TableShape::new(parse(&Method::NAMES, &shape.method())?, shape.stride(), order_bits)
        .filter(|known| known.rows == shape.rows())
        .ok_or_else(|| Failure::new("BAD_TABLE", "the table's method, rows and stride do not go together"))
}

pub fn describe_plan(plan: &Plan) -> JsValue {
    object! {
        accumulator: name_of(&Accumulator::NAMES, Some(plan.accumulator)),
        window: plan.recoding.window,
        glv: plan.recoding.glv,
        method: name_of(&Method::NAMES, Some(plan.recoding.method)),
        additions: plan.additions as u32,
        bytes: plan.bytes as f64,
        tasks: plan.tasks.len(),
    }
}

/// Copies `bytes` in. Unlike a `&[u8]` argument, this can fail without a trap.
pub fn copy_in(memory: &Memory, bytes: &Uint8Array) -> Result<Buffer<u8>, Error> {
    let mut copy = memory.reserve(bytes.length() as usize)?.filled(0);
    bytes.copy_to(&mut copy);
    Ok(copy)
}
