//! Running and planning MSMs.

use std::rc::Rc;

use js_sys::Uint8Array;
use msm_core::Error;
use msm_core::bases::Bases;
use msm_core::codec::{Decoder, Format};
use msm_core::curve::{Curve, Group, Projective, Xyzz};
use msm_core::field::Field;
use msm_core::msm::{AnyJob, Job, run_all};
use msm_core::plan::{self, Census};
use msm_core::scalars::{RawScalars, ScalarFormat, Scalars};
use wasm_bindgen::prelude::*;

use crate::groups::{self, group_of, with_group};
use crate::job::{PLANS, runtime, start};
use crate::values::{self, Failure, JobInput, ScalarInput, Tuning, describe_plan, json};
use crate::{ORDER_BITS, Spec};

pub fn copy_scalars_in(bytes: &Uint8Array) -> Result<RawScalars, Error> {
    let mut scalars = RawScalars::zeroed(&runtime().memory, bytes.length() as usize / 32)?;
    bytes.copy_to(scalars.bytes_mut());
    Ok(scalars)
}

/// An MSM that has been asked for, of either group.
trait AnyRequest {
    fn job<'a>(&'a self, scalars: &'a [Scalars]) -> Result<Box<dyn EncodingJob + 'a>, Error>;
}

trait EncodingJob {
    fn job(&mut self) -> &mut dyn AnyJob;
    /// The result's bytes, once the job has run.
    fn encode(self: Box<Self>) -> Vec<u8>;
}

struct Request<G: Group> {
    bases: Rc<Bases<G>>,
    scalars: usize,
    offset: usize,
    tuning: plan::Tuning,
    output: &'static Format,
}

impl<G: Group> AnyRequest for Request<G> {
    fn job<'a>(&'a self, scalars: &'a [Scalars]) -> Result<Box<dyn EncodingJob + 'a>, Error> {
        Ok(Box::new((Job::new(&self.bases, &scalars[self.scalars], self.offset, self.tuning)?, self.output)))
    }
}

impl<G: Group> EncodingJob for (Job<'_, G>, &Format) {
    fn job(&mut self) -> &mut dyn AnyJob {
        &mut self.0
    }

    fn encode(self: Box<Self>) -> Vec<u8> {
        let (sum, plan) = self.0.into_outcome();
        PLANS.with_borrow_mut(|plans| plans.push(describe_plan(&plan)));
        self.1.encode_one::<G>(&sum)
    }
}

fn request(job: &JobInput) -> Result<Box<dyn AnyRequest>, Failure> {
    with_group!(group_of(job.bases())?, G => Ok(Box::new(Request::<G> {
        bases: groups::bases(job.bases())?,
        scalars: job.scalars(),
        offset: job.offset(),
        tuning: values::tuning(job.tuning())?,
        output: groups::format::<G>(&job.output())?,
    })))
}

/// Runs `jobs`, which name their scalars by index. The result is their sums, one after another.
#[wasm_bindgen(js_name = startMsm)]
pub fn start_msm(scalars: Vec<ScalarInput>, jobs: Vec<JobInput>) -> Result<(), Failure> {
    let requests = jobs.iter().map(request).collect::<Result<Vec<_>, _>>()?;
    let copy = |input: &ScalarInput| {
        Ok((
            copy_scalars_in(&input.bytes())?,
            values::parse(&ScalarFormat::NAMES, &input.format())?,
            input.reduce(),
        ))
    };
    let inputs = scalars.iter().map(copy).collect::<Result<Vec<_>, Failure>>()?;
    start(async move {
        let mut scalars = Vec::new();
        for (raw, format, reduce) in inputs {
            let decoded =
                raw.decode::<<Spec as Curve>::Scalar>(runtime(), format, reduce).await.map_err(Failure::from);
            scalars.push(
                decoded.inspect_err(|failure| values::set(&failure.0, "input", &scalars.len().into()))?,
            );
        }
        let mut jobs = requests.iter().map(|request| request.job(&scalars)).collect::<Result<Vec<_>, _>>()?;
        run_all(runtime(), &mut jobs.iter_mut().map(|job| job.job()).collect::<Vec<_>>()).await?;
        Ok(jobs.into_iter().flat_map(EncodingJob::encode).collect::<Vec<_>>()[..].into())
    });
    Ok(())
}

/// The sum of a few points in the format "bigint": the shards' results.
#[wasm_bindgen(js_name = sumPoints)]
pub fn sum_points(group: u8, records: &[u8], output: &str) -> Result<Vec<u8>, Failure> {
    with_group!(group, G => Ok(groups::format::<G>(output)?.encode_one::<G>(&sum::<G>(records).to_affine())))
}

fn sum<G: Group>(records: &[u8]) -> Xyzz<G::Field> {
    let size = Format::BIGINT.size::<G::Field>();
    let count = records.len() / size;
    let (points, _) =
        Decoder::<G>::new(&Format::BIGINT, false).decode(0..count, |index| &records[index * size..][..size]);
    let points = points.iter().flat_map(|points| points.to_points()).take(count);
    points.fold(Xyzz::INFINITY, |sum, point| sum.add(&Xyzz::from_affine(&point, &G::Field::ONE)))
}

/// What an MSM of all these bases with uniform scalars would run, as JSON.
#[wasm_bindgen]
pub fn plan(id: u32, tuning: Option<Tuning>) -> Result<String, Failure> {
    let (runtime, tuning) = (runtime(), values::tuning(tuning)?);
    with_group!(group_of(id)?, G => {
        let bases = groups::bases::<G>(id)?;
        let scalar_bytes = 32 * bases.len() as u64;
        let memory = runtime.memory.available().saturating_sub(scalar_bytes);
        let mut plan = bases.plan(&Census::uniform(bases.len(), ORDER_BITS), runtime.threads, tuning, memory)?;
        plan.bytes += scalar_bytes;
        Ok(json(&describe_plan(&plan)))
    })
}
