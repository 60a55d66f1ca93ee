//! Loading, exporting and precomputing bases.

use js_sys::Uint8Array;
use msm_core::bases::{Bases, Loader, costs};
use msm_core::codec::{self, Format};
use msm_core::curve::Group;
use msm_core::plan::{self, Accumulator, Form, Method, TableRequest};
use wasm_bindgen::prelude::*;

use crate::ORDER_BITS;
use crate::command::{no_bytes, runtime, start};
use crate::failure::Failure;
use crate::groups::{self, group_of, with_group};
use crate::js::object;
use crate::objects;
use crate::values::{self, TableShape, Tuning, copy_in, name_of};

/// Set aside for a table file's header and trailer.
const TABLE_FILE_OVERHEAD: u64 = 4096;

/// Makes empty bases, to be appended to and finished. Fails at once if `expected` of them cannot fit.
#[wasm_bindgen(js_name = createBases)]
pub fn create_bases(
    id: u32,
    group: u8,
    shape: Option<TableShape>,
    expected: Option<f64>,
) -> Result<(), Failure> {
    let shape = shape.map_or(Ok(plan::TableShape::NONE), |shape| values::shape(&shape, ORDER_BITS))?;
    let expected = expected.unwrap_or(0.0) as usize;
    with_group!(group, G => objects::insert(id, Loader::<G>::new(&runtime().memory, shape, expected)?));
    Ok(())
}

/// Decodes and appends whole records.
#[wasm_bindgen(js_name = startAppend)]
pub fn start_append(id: u32, bytes: &Uint8Array, format: &str, validate: &str) -> Result<(), Failure> {
    let group = group_of(id);
    let validation = values::validation(validate)?;
    let records = copy_in(&runtime().memory, bytes)?;
    with_group!(group, G => {
        let (format, mut loader) = (groups::format::<G>(format)?, objects::take::<Loader<G>>(id)?);
        start(async move {
            let outcome = loader.append(runtime(), &records, format, validation).await;
            objects::insert(id, loader);
            outcome?;
            no_bytes()
        });
    });
    Ok(())
}

/// Checks the subgroup of all that was appended, and settles the stored form.
#[wasm_bindgen(js_name = startFinish)]
pub fn start_finish(id: u32, validate: &str, accumulator: Option<String>) -> Result<(), Failure> {
    let (group, validation, accumulator) =
        (group_of(id), values::validation(validate)?, values::accumulator(accumulator)?);
    with_group!(group, G => {
        let loader = objects::take::<Loader<G>>(id)?;
        start(async move {
            objects::insert(id, loader.finish(runtime(), validation, accumulator).await?);
            no_bytes()
        });
    });
    Ok(())
}

/// Encodes `count` bases from `first` on. The format "table" gives each with its multiples.
#[wasm_bindgen(js_name = startExport)]
pub fn start_export(id: u32, first: usize, count: usize, format: &str) -> Result<(), Failure> {
    with_group!(group_of(id), G => {
        let (format, bases) = (groups::format::<G>(format)?, objects::get::<Bases<G>>(id)?);
        let with_table = format.name == Format::TABLE.name;
        start(async move { Ok(bases.export(runtime(), first..first + count, format, with_table).await?[..].into()) });
    });
    Ok(())
}

/// The fastest table for `length` bases that is within `max_bytes`, both loaded and as a file.
#[wasm_bindgen(js_name = chooseTable)]
pub fn choose_table(
    group: u8,
    length: usize,
    max_bytes: f64,
    shards: usize,
    threads: usize,
    tuning: Option<Tuning>,
) -> Result<TableShape, Failure> {
    let tuning = values::tuning(tuning)?;
    let (costs, file_bytes) =
        with_group!(group, G => (costs::<G>(), Format::TABLE.size::<<G as Group>::Field>()));
    let form = tuning.accumulator.map_or(Form::Weierstrass, Accumulator::form);
    let point_bytes = file_bytes.max(form.coordinates() * costs.element_bytes);
    let request = TableRequest {
        length,
        shards,
        threads,
        max_bytes: max_bytes as u64,
        overhead: TABLE_FILE_OVERHEAD,
        point_bytes,
        tuning,
    };
    let plan::TableShape { method, rows, stride } = plan::choose_table(costs, &request)?;
    Ok(object! { method: name_of(&Method::NAMES, Some(method)), rows: rows, stride: stride }.unchecked_into())
}

/// Builds the bases `new_id`, with a table, from the bases `source_id`.
#[wasm_bindgen(js_name = startPrecompute)]
pub fn start_precompute(source_id: u32, new_id: u32, shape: &TableShape) -> Result<(), Failure> {
    let (group, shape) = (group_of(source_id), values::shape(shape, ORDER_BITS)?);
    with_group!(group, G => {
        let source = objects::get::<Bases<G>>(source_id)?;
        start(async move {
            objects::insert(new_id, source.precompute(runtime(), shape).await?);
            no_bytes()
        });
    });
    Ok(())
}

/// The formats, other than the one `given`, in which a source that starts with `head` would decode.
#[wasm_bindgen(js_name = suggestFormats)]
pub fn suggest_formats(group: u8, head: &[u8], given: &str) -> Vec<String> {
    with_group!(group, G => codec::suggest_formats::<G>(head, given))
}
