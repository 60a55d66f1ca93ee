//! Sums and multiples of bases, element by element.

use msm_core::bases::Bases;
use msm_core::curve::Group;
use msm_core::pointwise::{Operation, apply};
use wasm_bindgen::prelude::*;

use crate::command::{runtime, start};
use crate::failure::Failure;
use crate::groups::{self, group_of, with_group};
use crate::values::{PendingScalars, ScalarInput};
use crate::{Spec, objects};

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
    with_group!(group_of(id), G => start_in::<G>([id, others_id], first..first + count, format, scalars))
}

fn start_in<G: Group<Curve = Spec>>(
    [id, others_id]: [u32; 2],
    indices: std::ops::Range<usize>,
    format: &str,
    scalars: Option<PendingScalars>,
) -> Result<(), Failure> {
    let format = groups::format::<G>(format)?;
    let (points, others) = (objects::get::<Bases<G>>(id)?, objects::get::<Bases<G>>(others_id)?);
    start(async move {
        let operation = match scalars {
            Some(scalars) => Operation::Scale(scalars.decode().await?),
            None => Operation::Add(&others),
        };
        Ok(apply(runtime(), &points, indices, operation, format).await?[..].into())
    });
    Ok(())
}
