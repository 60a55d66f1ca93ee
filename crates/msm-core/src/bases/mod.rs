//! Bases, with their precomputed multiples, stored as the accumulators read them.

mod copy;
mod load;
mod precompute;
pub(crate) mod subgroup;

pub use load::{Loader, Validation};
pub use subgroup::Seed;

use std::ops::Range;

use crate::storage::{SEGMENT_POINTS, Segment};

use crate::Error;
use crate::codec::Format;
use crate::curve::edwards::Niels;
use crate::curve::{Affine, EdwardsModel, Group, LanesOf, ScalarOf, StoredOf};
use crate::field::{Field, LANES, PrimeField, Unchecked, lane_groups};
use crate::plan::bucket_set::Decomposition;
use crate::plan::{Accumulator, Census, Costs, Form, Plan, Planner, TableShape, Tuning};
use crate::runtime::{Buffer, Runtime, pieces};

/// Points that share an inversion when they change form. Their lanes fit in the memory's headroom.
pub const POINTS_PER_STEP: usize = 128;

pub struct Bases<G: Group> {
    len: usize,
    shape: TableShape,
    form: Form,
    /// The accumulator that was forced when the bases were loaded.
    accumulator: Option<Accumulator>,
    /// For each block of bases, one segment for each multiple that the table has.
    segments: Vec<Segment<G>>,
    /// For each block, phi of its bases. Only copies keep them: elsewhere the memory is worth more.
    images: Vec<Segment<G>>,
    decompositions: Buffer<Decomposition>,
}

/// What the planner needs to know of `G` in this build.
pub fn costs<G: Group>() -> Costs {
    Costs {
        order_bits: ScalarOf::<G>::BITS,
        has_endomorphism: G::ENDOMORPHISM.is_some(),
        lane_mul: LanesOf::<G>::MUL_NANOS,
        serial_mul: G::Field::MUL_NANOS,
        inversion: Costs::inversion_from(<G::Field as Field>::Prime::BYTES),
        element_bytes: size_of::<StoredOf<G>>(),
    }
}

impl<G: Group> Bases<G> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn shape(&self) -> TableShape {
        self.shape
    }

    pub fn decompositions(&self) -> &[Decomposition] {
        &self.decompositions
    }

    /// Bases of one kind have the same plans.
    pub fn kind(&self) -> impl PartialEq + use<G> {
        (self.shape, self.form, self.accumulator)
    }

    pub fn check_range(&self, offset: usize, scalars: usize) -> Result<(), Error> {
        match self.len.checked_sub(offset) {
            Some(rest) if rest >= scalars => Ok(()),
            rest => Err(Error::BadLength { bases: rest.unwrap_or(0), scalars }),
        }
    }

    pub fn has_images(&self) -> bool {
        !self.images.is_empty()
    }

    pub fn images(&self, block: usize) -> &Segment<G> {
        &self.images[block]
    }

    /// The bases themselves, a slice for each block.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = &[StoredOf<G>]> {
        self.blocks_of(0)
    }

    fn blocks_of(&self, multiple: usize) -> impl ExactSizeIterator<Item = &[StoredOf<G>]> {
        let segments = self.segments.iter().skip(multiple).step_by(self.shape.points_per_base());
        segments.map(|segment| segment.elements_from(0))
    }

    fn segment_index(&self, block: usize, multiple: usize) -> usize {
        block * self.shape.points_per_base() + multiple
    }

    pub fn segment(&self, block: usize, multiple: usize) -> &Segment<G> {
        &self.segments[self.segment_index(block, multiple)]
    }

    #[inline(always)]
    pub fn is_infinite(&self, index: usize) -> bool {
        self.segment(index / SEGMENT_POINTS, 0).is_infinite(index % SEGMENT_POINTS)
    }

    /// The fastest plan for these bases within `memory`, or else the smallest.
    pub fn plan(
        &self,
        census: &Census,
        threads: usize,
        mut tuning: Tuning,
        memory: u64,
    ) -> Result<Plan, Error> {
        tuning.accumulator = tuning.accumulator.or(self.accumulator);
        Planner { costs: costs::<G>(), census, form: self.form, table: self.shape, threads, tuning }
            .plan(memory)
    }

    /// One multiple of a few bases, on the Weierstrass curve.
    fn affine_points(&self, multiple: usize, indices: Range<usize>) -> Vec<Affine<LanesOf<G>>> {
        let groups = lane_groups(indices);
        if let (Form::Edwards, Some(model)) = (self.form, &G::EDWARDS) {
            let model = EdwardsModel::splat(model);
            let niels = groups.map(|indices| self.gather(multiple, indices));
            return model.preimages(
                niels.map(|[difference, sum, product]| {
                    model.extend_niels(&Niels { difference, sum, product })
                }),
            );
        }
        groups.map(|indices| self.gather(multiple, indices)).map(|[x, y]| Affine { x, y }).collect()
    }

    fn gather<const N: usize>(&self, multiple: usize, indices: [usize; LANES]) -> [LanesOf<G>; N] {
        crate::storage::gather::<G, N>(
            indices.map(|index| self.segment(index / SEGMENT_POINTS, multiple).point(index % SEGMENT_POINTS)),
        )
    }

    /// Encodes some of the bases. With `with_table`, each is followed by its other multiples.
    pub async fn export(
        &self,
        runtime: &Runtime,
        indices: Range<usize>,
        format: &Format,
        with_table: bool,
    ) -> Result<Buffer<u8>, Error> {
        let (point_size, multiples) =
            (format.size::<G::Field>(), if with_table { self.shape.points_per_base() } else { 1 });
        let record_size = point_size * multiples;
        let mut bytes = runtime.memory.reserve(indices.len() * record_size)?.filled(0);
        runtime.begin_phase("encode points", 1.0, indices.len().div_ceil(POINTS_PER_STEP) * multiples);
        let tasks = bytes.chunks_mut(POINTS_PER_STEP * record_size).zip(pieces(indices, POINTS_PER_STEP));
        let encode = |(records, indices): &mut (&mut [u8], Range<usize>), multiple: Range<usize>| {
            let targets = records
                .chunks_mut(record_size)
                .map(|record| &mut record[multiple.start * point_size..][..point_size]);
            format.encode::<G>(&self.affine_points(multiple.start, indices.clone()), targets);
            Ok(())
        };
        runtime.for_each(tasks.map(|task| (task, 0..multiples)), 1, encode).await?;
        Ok(bytes)
    }
}
