//! Arguments from JavaScript, and results and failures for it.

use js_sys::{Object, Reflect, Uint8Array};
use msm_core::bases::Validation;
use msm_core::plan::{self, Accumulator, Method, Plan};
use msm_core::runtime::{Buffer, Memory};
use msm_core::{Error, Fault};
use wasm_bindgen::prelude::*;

use crate::host;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export type TableShape = { method: "none" | "bgmw" | "lfg"; rows: number; stride: number };
export type Tuning = { accumulator?: string; window?: number; glv?: boolean; method?: string; threads?: number };
export type ScalarInput = { bytes: Uint8Array; format: string; reduce: boolean };
export type JobInput = { bases: number; scalars: number; offset: number; output: string; tuning?: Tuning };
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "TableShape")]
    pub type TableShape;
    #[wasm_bindgen(method, getter)]
    fn method(this: &TableShape) -> String;
    #[wasm_bindgen(method, getter)]
    fn rows(this: &TableShape) -> u32;
    #[wasm_bindgen(method, getter)]
    fn stride(this: &TableShape) -> u32;

    #[wasm_bindgen(typescript_type = "Tuning")]
    pub type Tuning;
    #[wasm_bindgen(method, getter)]
    fn accumulator(this: &Tuning) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn window(this: &Tuning) -> Option<u32>;
    #[wasm_bindgen(method, getter)]
    fn glv(this: &Tuning) -> Option<bool>;
    #[wasm_bindgen(method, getter)]
    fn method(this: &Tuning) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn threads(this: &Tuning) -> Option<usize>;

    #[wasm_bindgen(typescript_type = "ScalarInput")]
    pub type ScalarInput;
    #[wasm_bindgen(method, getter)]
    pub fn bytes(this: &ScalarInput) -> Uint8Array;
    #[wasm_bindgen(method, getter)]
    pub fn format(this: &ScalarInput) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn reduce(this: &ScalarInput) -> bool;

    #[wasm_bindgen(typescript_type = "JobInput")]
    pub type JobInput;
    #[wasm_bindgen(method, getter)]
    pub fn bases(this: &JobInput) -> u32;
    #[wasm_bindgen(method, getter)]
    pub fn scalars(this: &JobInput) -> usize;
    #[wasm_bindgen(method, getter)]
    pub fn offset(this: &JobInput) -> usize;
    #[wasm_bindgen(method, getter)]
    pub fn output(this: &JobInput) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn tuning(this: &JobInput) -> Option<Tuning>;
}

pub fn set(object: &JsValue, key: &str, value: &JsValue) {
    Reflect::set(object, &key.into(), value).unwrap_throw();
}

pub fn object_of(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new().into();
    fields.iter().for_each(|(key, value)| set(&object, key, value));
    object
}

/// A plain JavaScript object.
macro_rules! object {
    ($($key:ident: $value:expr),* $(,)?) => {
        $crate::values::object_of(&[$((stringify!($key), wasm_bindgen::JsValue::from($value))),*])
    };
}
pub(crate) use object;

pub fn array(items: impl IntoIterator<Item = JsValue>) -> JsValue {
    items.into_iter().collect::<js_sys::Array>().into()
}

pub fn json(value: &JsValue) -> String {
    js_sys::JSON::stringify(value).unwrap_throw().into()
}

/// What is thrown when a call is refused: `{ code, message, .. }`. The wrapper makes an `MsmError` of it.
pub struct Failure(pub JsValue);

impl Failure {
    pub fn new(code: &str, message: &str) -> Self {
        Self(object! { code: code, message: message })
    }
}

impl From<Error> for Failure {
    /// With an index, the message is only a predicate: a shard does not know the index in the whole.
    fn from(error: Error) -> Self {
        Self(match error {
            Error::BadPoint { index, fault } => {
                let code = match fault {
                    Fault::NotOnCurve => "NOT_ON_CURVE",
                    Fault::NotInSubgroup => "NOT_IN_SUBGROUP",
                    _ => "BAD_ENCODING",
                };
                object! { code: code, message: fault.to_string(), index: index }
            }
            Error::ScalarOutOfRange { index } => {
                object! { code: "SCALAR_OUT_OF_RANGE", message: "is not below the group's order", index: index }
            }
            Error::OutOfMemory { needed, allowed } => {
                object! { code: "OUT_OF_MEMORY", message: error.to_string(), needed: needed as f64, allowed: allowed as f64 }
            }
            Error::BadLength { .. } => object! { code: "BAD_LENGTH", message: error.to_string() },
            _ => object! { code: "BAD_OPTION", message: error.to_string() },
        })
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

pub fn unknown(name: &str) -> Failure {
    Failure::new("BAD_OPTION", &["unknown name: ", name].concat())
}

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

pub fn validation(name: &str) -> Result<Validation, Failure> {
    let no_randomness = || {
        Failure::new("UNSUPPORTED", "the subgroup check needs crypto.getRandomValues, which is missing here")
    };
    match name {
        "none" => Ok(Validation::None),
        "curve" => Ok(Validation::Curve),
        "subgroup" => host::seed().map(Validation::Subgroup).ok_or_else(no_randomness),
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
