//! Loading: decode points as they arrive, check the subgroup once, and settle the stored form.

use std::ops::Range;

use super::{Bases, POINTS_PER_STEP, Seed, subgroup};
use crate::Error;
use crate::buckets::Operand;
use crate::codec::{Decoded, Decoder, Format};
use crate::curve::{Affine, EdwardsModel, Group, LanesOf, StoredOf};
use crate::field::lane_groups;
use crate::plan::bucket_set::{Decomposition, fill_decompositions};
use crate::plan::{Accumulator, Form, TableShape};
use crate::runtime::{Memory, Runtime, only_if};
use crate::storage::{SEGMENT_POINTS, Segment, blocks};

/// How much is checked of each point.
#[derive(Clone, Copy)]
pub enum Validation {
    None,
    Curve,
    /// With fresh secure randomness, which whoever made the points must not know.
    Subgroup(Seed),
}

/// Bases that are still arriving, in Weierstrass form.
pub struct Loader<G: Group> {
    pub(super) bases: Bases<G>,
    /// How many bases will come, if known. It saves moving the last segments as they grow.
    expected: usize,
}

impl<G: Group> Loader<G> {
    pub fn new(memory: &Memory, shape: TableShape, expected: usize) -> Result<Self, Error> {
        let decomposition_bytes = shape.decompositions() * size_of::<Decomposition>();
        memory.expect(Self::bytes(shape, expected) + decomposition_bytes as u64)?;
        let mut decompositions = memory.reserve(shape.decompositions())?.filled(Decomposition::NONE);
        if !decompositions.is_empty() {
            fill_decompositions(&mut decompositions);
        }
        let (form, segments) = (Form::Weierstrass, Vec::new());
        Ok(Self {
            bases: Bases {
                len: 0,
                shape,
                form,
                accumulator: None,
                segments,
                images: Vec::new(),
                decompositions,
            },
            expected,
        })
    }

    fn bytes(shape: TableShape, bases: usize) -> u64 {
        bases as u64 * (shape.points_per_base() * 2 * size_of::<StoredOf<G>>()) as u64
    }

    /// Makes room for `count` more bases, and gives their indices.
    pub(super) fn make_room(&mut self, memory: &Memory, count: usize) -> Result<Range<usize>, Error> {
        let Bases { len, shape, segments, .. } = &mut self.bases;
        let (indices, multiples) = (*len..*len + count, shape.points_per_base());
        if indices.end.next_multiple_of(SEGMENT_POINTS).saturating_mul(multiples) > Operand::MOST_POINTS {
            return Err(memory.shortage(Self::bytes(*shape, count)));
        }
        if indices.end > self.expected {
            memory.expect(Self::bytes(*shape, count))?;
        }
        memory.make_room(segments, blocks(indices.clone()).len() * multiples)?;
        for block in blocks(indices.clone()).map(|indices| indices.start / SEGMENT_POINTS) {
            let points = SEGMENT_POINTS.min(indices.end.max(self.expected) - block * SEGMENT_POINTS);
            for index in block * multiples..(block + 1) * multiples {
                match segments.get_mut(index) {
                    Some(segment) => segment.make_room(memory, points)?,
                    None => segments.push(Segment::reserve(memory, points, 2)?),
                }
            }
        }
        Ok(indices)
    }

    /// Appends `count` bases. `points` gives one multiple of a few of them, counting from the first new
    /// one, or the first that is bad. The bases before a bad one are kept.
    pub async fn append_with(
        &mut self,
        runtime: &Runtime,
        count: usize,
        points: impl Fn(usize, Range<usize>) -> Decoded<G> + Sync,
    ) -> Result<(), Error> {
        let new = self.make_room(&runtime.memory, count)?;
        let multiples = self.bases.shape.points_per_base();
        let first_segment = new.start / SEGMENT_POINTS * multiples;
        let segments = self.bases.segments.iter_mut().enumerate().skip(first_segment);
        let tasks = segments.map(|(index, segment)| {
            let start = index / multiples * SEGMENT_POINTS;
            ((segment, index % multiples), new.start.max(start)..new.end.min(start + SEGMENT_POINTS))
        });
        let store = |(segment, multiple): &mut (&mut Segment<G>, usize), indices: Range<usize>| {
            let (points, bad) = points(*multiple, indices.start - new.start..indices.end - new.start);
            let place = indices.start % SEGMENT_POINTS;
            segment.extend(place..place + indices.len(), &points);
            bad.map_or(Ok(()), |(index, fault)| Err(Error::BadPoint { index: new.start + index, fault }))
        };
        runtime.begin_phase("decode points", 0.99, count * multiples);
        let outcome = runtime.for_each(tasks, POINTS_PER_STEP, store).await;
        self.bases.len = if let Err(Error::BadPoint { index, .. }) = outcome { index } else { new.end };
        outcome
    }

    /// The bytes of one base with its multiples.
    pub fn record_size(&self, format: &Format) -> usize {
        format.size::<G::Field>() * self.bases.shape.points_per_base()
    }

    /// Decodes and appends whole records. An error names the first bad point of all, whatever its fault.
    pub async fn append(
        &mut self,
        runtime: &Runtime,
        records: &[u8],
        format: &Format,
        validation: Validation,
    ) -> Result<(), Error> {
        let (point_size, record_size) = (format.size::<G::Field>(), self.record_size(format));
        let decoder = Box::new(Decoder::<G>::new(format, !matches!(validation, Validation::None)));
        let decode = |multiple: usize, indices: Range<usize>| {
            decoder.decode(indices, |index| {
                &records[index * record_size + multiple * point_size..][..point_size]
            })
        };
        let outcome = self.append_with(runtime, records.len() / record_size, decode).await;
        // A table's other rows may stop short of the bad point.
        if let (Err(Error::BadPoint { .. }), Validation::Subgroup(seed)) = (outcome, validation)
            && point_size == record_size
        {
            subgroup::check(runtime, &self.bases, seed).await?;
        }
        outcome
    }

    pub async fn finish(
        self,
        runtime: &Runtime,
        validation: Validation,
        accumulator: Option<Accumulator>,
    ) -> Result<Bases<G>, Error> {
        let mut bases = Bases { accumulator, ..self.bases };
        let form = match (accumulator, &G::EDWARDS) {
            (Some(Accumulator::Edwards), None) => {
                return Err(Error::BadOption("only BLS12-377 G1 has the edwards accumulator"));
            }
            (Some(accumulator), _) => accumulator.form(),
            // Batch-affine buckets measured faster than Edwards ones at every size.
            (None, _) => Form::Weierstrass,
        };
        if let Validation::Subgroup(seed) = validation {
            subgroup::check(runtime, &bases, seed).await?;
        }
        if form == Form::Edwards {
            let model = || Box::new(EdwardsModel::splat(&G::EDWARDS.expect("the group has this form")));
            only_if(G::EDWARDS.is_some(), async { convert_to_edwards(runtime, &mut bases, &model()).await })
                .await?;
        }
        Ok(bases)
    }
}

/// A few segments at a time, so that the two forms never both exist whole.
async fn convert_to_edwards<G: Group>(
    runtime: &Runtime,
    bases: &mut Bases<G>,
    model: &EdwardsModel<LanesOf<G>>,
) -> Result<(), Error> {
    let (len, multiples) = (bases.len, bases.shape.points_per_base());
    let points_in = |segment: usize| SEGMENT_POINTS.min(len - segment / multiples * SEGMENT_POINTS);
    runtime.memory.check(Loader::<G>::bytes(bases.shape, len) / 2)?;
    runtime.begin_phase("convert to Edwards", 1.0, len * multiples);
    for indices in crate::runtime::pieces(0..bases.segments.len(), 4 * runtime.threads) {
        let reserve =
            |index| Segment::reserve(&runtime.memory, points_in(index), Form::Edwards.coordinates());
        let mut converted = indices.clone().map(reserve).collect::<Result<Vec<Segment<G>>, _>>()?;
        let tasks =
            converted.iter_mut().zip(indices.clone()).map(|(new, index)| ((new, index), 0..points_in(index)));
        let convert = |(new, index): &mut (&mut Segment<G>, usize), places: Range<usize>| {
            let read = |places| bases.segments[*index].read(places);
            let points: Vec<_> =
                lane_groups(places.clone()).map(read).map(|[x, y]| Affine { x, y }).collect();
            new.grow_to(places.end);
            for ((places, point), image) in lane_groups(places).zip(&points).zip(model.images(&points)) {
                let niels = model.to_niels(&image);
                new.write(places, [&niels.difference, &niels.sum, &niels.product]);
                new.mark_infinities(places, point);
            }
            Ok(())
        };
        runtime.for_each(tasks, POINTS_PER_STEP, convert).await?;
        bases.segments[indices].swap_with_slice(&mut converted);
    }
    bases.form = Form::Edwards;
    Ok(())
}
