//! What lets any worker take a task of an MSM: copies of bases, and the steps of a `DealtMsm`.

use js_sys::Uint8Array;
use msm_core::bases::Bases;
use msm_core::codec::Format;
use msm_core::msm::DealtMsm;
use msm_core::plan::Census;
use msm_core::scalars::Scalar;
use wasm_bindgen::prelude::*;

use crate::command::{note_plan, runtime, start};
use crate::failure::Failure;
use crate::groups::{group_of, with_group};
use crate::objects;
use crate::scalars::PendingScalars;
use crate::values::{self, ScalarInput, Tuning, copy_in, describe_plan};

/// The memory of a copy of `length` bases like `id`, and the size of one of their stored records.
#[wasm_bindgen(js_name = measureCopy)]
pub fn measure_copy(id: u32, length: usize, with_images: bool) -> Result<Vec<f64>, Failure> {
    with_group!(group_of(id), G => {
        let bases = objects::get::<Bases<G>>(id)?;
        Ok(vec![bases.copy_bytes(length, with_images) as f64, bases.stored_record_size() as f64])
    })
}

/// Makes empty bases like `id`, for `appendStored` to fill.
#[wasm_bindgen(js_name = createCopy)]
pub fn create_copy(id: u32, copy_id: u32, length: usize, with_images: bool) -> Result<(), Failure> {
    with_group!(group_of(id), G => {
        objects::insert(copy_id, objects::get::<Bases<G>>(id)?.reserve_copy(&runtime().memory, length, with_images)?);
    });
    Ok(())
}

/// `count` bases from `first` on, as they are stored.
#[wasm_bindgen(js_name = readStored)]
pub fn read_stored(id: u32, first: usize, count: usize) -> Result<Uint8Array, Failure> {
    with_group!(group_of(id), G => {
        let bases = objects::get::<Bases<G>>(id)?;
        let mut records = runtime().memory.reserve(count * bases.stored_record_size())?.filled(0);
        bases.read_stored(first..first + count, &mut records);
        Ok(records[..].into())
    })
}

/// Appends what `readStored` gave on another instance.
#[wasm_bindgen(js_name = appendStored)]
pub fn append_stored(copy_id: u32, records: &Uint8Array) -> Result<(), Failure> {
    let records = copy_in(&runtime().memory, records)?;
    with_group!(group_of(copy_id), G => {
        let mut copy = objects::take::<Bases<G>>(copy_id)?;
        copy.append_stored(&records);
        objects::insert(copy_id, copy);
    });
    Ok(())
}

/// The result is the prepared scalars, and then the words of their census.
#[wasm_bindgen(js_name = startPrepareScalars)]
pub fn start_prepare_scalars(
    id: u32,
    scalars: &ScalarInput,
    offset: usize,
    tuning: Option<Tuning>,
) -> Result<(), Failure> {
    let (scalars, tuning) = (PendingScalars::copy(scalars)?, values::tuning(tuning)?);
    start(async move {
        let mut scalars = scalars.decode().await?;
        let census = with_group!(group_of(id), G => DealtMsm::<G>::prepare(&*objects::get(id)?, &mut scalars, offset, tuning))?;
        let census: Vec<_> = census.to_words().flat_map(u32::to_le_bytes).collect();
        let scalars = Scalar::as_bytes_mut(&mut scalars);
        let (middle, end) = (scalars.len() as u32, (scalars.len() + census.len()) as u32);
        let result = Uint8Array::new_with_length(end);
        result.subarray(0, middle).copy_from(scalars);
        result.subarray(middle, end).copy_from(&census);
        Ok(result)
    });
    Ok(())
}

/// Keeps an MSM's prepared scalars, and buckets for its tasks, as `msm_id`. Gives each task's modelled time.
#[wasm_bindgen(js_name = openMsm)]
pub fn open_msm(
    id: u32,
    msm_id: u32,
    prepared: &Uint8Array,
    offset: usize,
    census: &[u32],
    tuning: Option<Tuning>,
) -> Result<Vec<f64>, Failure> {
    const SIZE: usize = size_of::<Scalar>();
    let read = |range: std::ops::Range<usize>, scalars: &mut [Scalar]| {
        prepared
            .subarray((SIZE * range.start) as u32, (SIZE * range.end) as u32)
            .copy_to(Scalar::as_bytes_mut(scalars));
    };
    let indices = offset..offset + prepared.length() as usize / SIZE;
    with_group!(group_of(id), G => {
        let bases = objects::get::<Bases<G>>(id)?;
        let plan = DealtMsm::plan(&bases, &Census::from_words(census), values::tuning(tuning)?)?;
        let times = plan.tasks.iter().map(|task| task.nanos.into()).collect();
        objects::insert(msm_id, DealtMsm::open(runtime(), &bases, indices, plan, &read)?);
        Ok(times)
    })
}

/// The result is what the task adds to the sum, in the format "bigint".
#[wasm_bindgen(js_name = startMsmTask)]
pub fn start_msm_task(id: u32, msm_id: u32, task: usize) -> Result<(), Failure> {
    with_group!(group_of(id), G => {
        let (bases, mut msm) = (objects::get::<Bases<G>>(id)?, objects::take::<DealtMsm<G>>(msm_id)?);
        start(async move {
            let point = msm.run(runtime(), &bases, task).await?;
            note_plan(describe_plan(msm.own_plan()));
            objects::insert(msm_id, msm);
            Ok(Format::BIGINT.encode_one::<G>(&point)[..].into())
        });
    });
    Ok(())
}
