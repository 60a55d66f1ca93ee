//! The optimal ate pairing (Vercauteren) of BN and BLS12 curves, on the lanes.
//!
//! Miller's loop has a pair in each lane. The final exponentiation has one value only, so there the lanes share
//! the products of each operation.

mod fp12;
mod lines;
mod miller;
mod product;
mod tower;

pub use fp12::Fp12;
pub use miller::{Prepared, miller_loop};
pub use product::MillerProduct;
pub(crate) use tower::tripled;
pub use tower::{Family, G1Field, G1Lanes, G2Field, G2Lanes, Pairing, Twist};

use std::ops::Range;
use std::sync::Mutex;

use crate::Error;
use crate::bases::Bases;
use crate::curve::{Affine, Group, LanesOf, StoredOf};
use crate::field::{LANES, Lanes, each_lane};
use crate::runtime::{Runtime, lock, pieces, take_next};
use crate::storage::{SEGMENT_POINTS, gather};

/// The most pairs of a task. Their shared squarings are then a twentieth of its time.
const TASK_PAIRS: usize = 32;

/// The Miller product of the points of `g1` and `g2` that have these `indices`.
pub async fn miller_product<C: Pairing>(
    runtime: &Runtime,
    g1: &Bases<C::G1>,
    g2: &Bases<C::G2>,
    indices: Range<usize>,
) -> Result<MillerProduct<C>, Error> {
    g1.check_range(indices.start, indices.len())?;
    g2.check_range(indices.start, indices.len())?;
    let has_three_coordinates = || g1.segment(0, 0).bytes(0).len() > 2 * size_of::<StoredOf<C::G1>>();
    if C::G1::EDWARDS.is_some() && !g1.is_empty() && has_three_coordinates() {
        return Err(Error::BadOption("bases with the edwards accumulator cannot be paired"));
    }
    let product = Mutex::new(MillerProduct::empty());
    let multiply = |task: Range<usize>| {
        let (factor, _) = miller_loop::<C>(&points(g1, task.clone()), &points(g2, task));
        let mut product = lock(&product);
        *product = product.times(&factor);
    };
    runtime.begin_phase("miller loops", 1.0, indices.len());
    let task = task_length(runtime, indices.len(), TASK_PAIRS);
    in_tasks(runtime, indices, task, &multiply).await;
    Ok(MillerProduct(lock(&product).0))
}

/// Some of `bases`, four to an item. Spare lanes hold the identity.
#[inline(never)]
pub(crate) fn points<G: Group>(bases: &Bases<G>, indices: Range<usize>) -> Vec<Affine<LanesOf<G>>> {
    let (mut points, identity) = (Vec::new(), &[LanesOf::<G>::STORED_ZERO; 2]);
    for Range { start, end } in pieces(indices, LANES) {
        let [x, y] =
            gather::<G, 2>(each_lane(|lane| stored_point(bases, start + lane..end).unwrap_or(identity)));
        points.push(Affine { x, y });
    }
    points
}

/// The first of some `bases`.
#[inline(never)]
fn stored_point<G: Group>(bases: &Bases<G>, mut indices: Range<usize>) -> Option<&[StoredOf<G>; 2]> {
    indices.next().map(|index| bases.segment(index / SEGMENT_POINTS, 0).point(index % SEGMENT_POINTS))
}

/// The length, up to `most`, that gives each thread a task of whole lanes.
pub(crate) fn task_length(runtime: &Runtime, count: usize, most: usize) -> usize {
    count.div_ceil(runtime.threads).clamp(1, most).next_multiple_of(LANES)
}

/// Runs `task` on each piece of `indices`, on all threads. Not being generic, it is in the download only once.
pub(crate) async fn in_tasks(
    runtime: &Runtime,
    indices: Range<usize>,
    length: usize,
    task: &(dyn Fn(Range<usize>) + Sync),
) {
    let queue = &Mutex::new(pieces(indices, length));
    let workers = lock(queue).len();
    runtime
        .parallel(workers, |mut worker| async move {
            worker.start();
            while let Some(indices) = take_next(queue) {
                task(indices.clone());
                worker.report(indices.len());
                worker.end_task();
                worker.checkpoint().await;
            }
        })
        .await;
}
