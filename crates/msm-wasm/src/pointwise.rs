//! Many small sums of bases: element by element, a fixed point's multiples, and transforms.

use std::any::Any;
use std::rc::Rc;

use js_sys::Uint8Array;
use msm_core::bases::Bases;
use msm_core::codec::Format;
use msm_core::ntt::Transform;
use msm_core::pointwise::{Multiples, Operation, Points, apply, transform};
use wasm_bindgen::prelude::*;

use crate::command::{no_bytes, runtime, start};
use crate::failure::Failure;
use crate::groups::{self, group_of, with_group};
use crate::ntt::coset;
use crate::objects;
use crate::scalars::PendingScalars;
use crate::values::ScalarInput;

struct Table {
    group: u8,
    multiples: Multiples,
}

fn points(id: u32) -> Result<Rc<dyn Points>, Failure> {
    with_group!(group_of(id), G => Ok(objects::get::<Bases<G>>(id)?))
}

fn format_in(group: u8, name: &str) -> Result<&'static Format, Failure> {
    with_group!(group, G => groups::format::<G>(name))
}

/// Encodes `count` bases from `first` on, each times its scalar if there are `scalars`, or else plus its
/// like among the bases `others_id`.
#[wasm_bindgen(js_name = startPointwise)]
pub fn start_pointwise(
    id: u32,
    first: usize,
    count: usize,
    format: &str,
    others_id: u32,
    scalars: Option<ScalarInput>,
) -> Result<(), Failure> {
    let scalars = scalars.as_ref().map(PendingScalars::copy).transpose()?;
    let (format, points, others) = (format_in(group_of(id), format)?, points(id)?, points(others_id)?);
    start(async move {
        let decoded;
        let operation = match scalars {
            Some(scalars) => {
                decoded = scalars.decode().await?;
                Operation::Scale(&decoded)
            }
            None => Operation::Add(&*others),
        };
        Ok(apply(runtime(), &*points, first..first + count, operation, format).await?[..].into())
    });
    Ok(())
}

/// Builds `table_id` for the first of the bases `id`, to be multiplied by `scalars` scalars in all.
#[wasm_bindgen(js_name = startMultiplesTable)]
pub fn start_multiples_table(id: u32, table_id: u32, scalars: usize) -> Result<(), Failure> {
    let (group, points) = (group_of(id), points(id)?);
    start(async move {
        let multiples = Multiples::new(runtime(), &*points, scalars).await?;
        objects::insert(table_id, Table { group, multiples });
        no_bytes()
    });
    Ok(())
}

/// Encodes the table's point times each scalar.
#[wasm_bindgen(js_name = startMultiples)]
pub fn start_multiples(table_id: u32, scalars: &ScalarInput, format: &str) -> Result<(), Failure> {
    let (scalars, table) = (PendingScalars::copy(scalars)?, objects::get::<Table>(table_id)?);
    let format = format_in(table.group, format)?;
    start(async move {
        Ok(table.multiples.encode(runtime(), &scalars.decode().await?, format).await?[..].into())
    });
    Ok(())
}

/// Makes the bases `new_id` of every `parts`-th output, from `first` on, of the transform of the bases `id`.
#[wasm_bindgen(js_name = startPointNtt)]
pub fn start_point_ntt(
    id: u32,
    new_id: u32,
    domain: &Uint8Array,
    inverse: bool,
    first: usize,
    parts: usize,
) -> Result<(), Failure> {
    let (group, points) = (group_of(id), points(id)?);
    let coset = coset(points.count(), domain)?;
    start(async move {
        let outputs: Box<dyn Any> =
            transform(runtime(), &*points, &Transform { coset, inverse, parts, first }).await?;
        with_group!(group, G => objects::insert::<Bases<G>>(new_id, *outputs.downcast().expect("the group is the same")));
        no_bytes()
    });
    Ok(())
}
