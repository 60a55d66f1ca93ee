//! Plain JavaScript values.

use js_sys::{Object, Reflect};
use wasm_bindgen::prelude::*;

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
        $crate::js::object_of(&[$((stringify!($key), wasm_bindgen::JsValue::from($value))),*])
    };
}
pub(crate) use object;

pub fn array(items: impl IntoIterator<Item = JsValue>) -> JsValue {
    items.into_iter().collect::<js_sys::Array>().into()
}

pub fn json(value: &JsValue) -> String {
    js_sys::JSON::stringify(value).unwrap_throw().into()
}
