//! Running and planning MSMs.

use msm_core::bases::Bases;
use msm_core::codec::{Decoder, Format};
use msm_core::curve::{Curve, Group, Projective, Xyzz};
use msm_core::field::Field;
use msm_core::msm::{Msm, run_all};
use msm_core::plan::Census;
use msm_core::scalars::Scalars;
use wasm_bindgen::prelude::*;

use crate::command::{note_plan, runtime, start};
use crate::failure::Failure;
use crate::groups::{self, G1, G2, group_of, with_group};
use crate::js::{self, json};
use crate::scalars::PendingScalars;
use crate::values::{self, ScalarInput, SumInput, Tuning, describe_plan};
use crate::{ORDER_BITS, Spec, objects};

/// Runs MSMs that name their scalars by index. The result is their sums, one after another.
#[wasm_bindgen(js_name = startMsm)]
pub fn start_msm(scalars: Vec<ScalarInput>, sums: Vec<SumInput>) -> Result<(), Failure> {
    let inputs = scalars.iter().map(PendingScalars::copy).collect::<Result<Vec<_>, _>>()?;
    start(async move {
        runtime().begin_phase("decode scalars", 0.01, inputs.iter().map(PendingScalars::count).sum());
        let mut scalars = Vec::new();
        for input in inputs {
            scalars.push(
                input
                    .decode()
                    .await
                    .inspect_err(|failure| js::set(&failure.0, "input", &scalars.len().into()))?,
            );
        }
        let in_g2 = |sum: &SumInput| Spec::HAS_G2 && group_of(sum.bases()) == 1;
        let (g2, g1): (Vec<_>, Vec<_>) = sums.iter().enumerate().partition(|(_, sum)| in_g2(sum));
        // An addition in G2 takes about three in G1.
        let share_of_g1 = g1.len() as f64 / (g1.len() + 3 * g2.len()).max(1) as f64;
        let mut records = vec![Vec::new(); sums.len()];
        run_group::<G1>(&g1, &scalars, share_of_g1, &mut records).await?;
        run_group::<G2>(&g2, &scalars, 1.0, &mut records).await?;
        Ok(records.concat()[..].into())
    });
    Ok(())
}

/// Runs the `sums` of one group, each of which comes with its place among the `records`.
async fn run_group<G: Group<Curve = Spec>>(
    sums: &[(usize, &SumInput)],
    scalars: &[Scalars],
    share: f64,
    records: &mut [Vec<u8>],
) -> Result<(), Failure> {
    let (mut bases, mut msms, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
    for &(place, sum) in sums {
        bases.push(objects::get::<Bases<G>>(sum.bases())?);
        outputs.push((place, groups::format::<G>(&sum.output())?));
    }
    for ((_, sum), bases) in sums.iter().zip(&bases) {
        msms.push(Msm::new(bases, &scalars[sum.scalars()], sum.offset(), values::tuning(sum.tuning())?)?);
    }
    let mut outputs = outputs.into_iter();
    let mut deliver = |sum, plan| {
        let (place, format) = outputs.next().expect("each MSM has an output");
        records[place] = format.encode_one::<G>(&sum);
        note_plan(describe_plan(&plan));
    };
    Ok(run_all(runtime(), &msms, share, &mut deliver).await?)
}

/// The sum of a few points in the format "bigint": the results of an MSM's tasks.
#[wasm_bindgen(js_name = sumPoints)]
pub fn sum_points(group: u8, records: &[u8], output: &str) -> Result<Vec<u8>, Failure> {
    with_group!(group, G => Ok(groups::format::<G>(output)?.encode_one::<G>(&sum::<G>(records).to_affine())))
}

pub fn sum<G: Group>(records: &[u8]) -> Xyzz<G::Field> {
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
    with_group!(group_of(id), G => {
        let bases = objects::get::<Bases<G>>(id)?;
        let scalar_bytes = 32 * bases.len() as u64;
        let memory = runtime.memory.available().saturating_sub(scalar_bytes);
        let mut plan = bases.plan(&Census::uniform(bases.len(), ORDER_BITS), runtime.threads, tuning, memory)?;
        plan.bytes += scalar_bytes;
        Ok(json(&describe_plan(&plan)))
    })
}
