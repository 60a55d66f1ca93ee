//! The terms of an MSM, laid out as its tasks read them.

use std::ops::Range;

use super::Msm;
use crate::Error;
use crate::bases::Bases;
use crate::curve::{Group, StoredOf};
use crate::runtime::{Buffer, Memory, Runtime};
use crate::scalars::Scalar;
use crate::storage::{SEGMENT_POINTS, Segment, blocks};

/// The terms that meet one block of the bases.
pub struct Block<G: Group> {
    /// Indices of the bases.
    pub bases: Range<usize>,
    /// As [`prepared`] gives them.
    pub scalars: Buffer<Scalar>,
    /// For GLV, phi of those bases, unless they keep their images themselves.
    images: Option<Segment<G>>,
}

pub struct Terms<G: Group> {
    pub blocks: Vec<Block<G>>,
    /// The first base.
    pub offset: usize,
    /// What operands can name in a block: each multiple of the table, and then the images.
    pub segments_per_block: usize,
    glv: bool,
}

impl<G: Group> Terms<G> {
    pub fn reserve(memory: &Memory, bases: &Bases<G>, range: Range<usize>, glv: bool) -> Result<Self, Error> {
        let segments_per_block = bases.shape().points_per_base() + usize::from(glv);
        let mut terms = Self { blocks: Vec::new(), offset: range.start, segments_per_block, glv };
        memory.make_room(&mut terms.blocks, blocks(range.clone()).len())?;
        for indices in blocks(range) {
            let images = (glv && !bases.has_images()).then(|| Segment::reserve(memory, indices.len(), 2));
            terms.blocks.push(Block {
                images: images.transpose()?,
                scalars: memory.reserve_secret(indices.len())?,
                bases: indices,
            });
        }
        Ok(terms)
    }

    pub fn segment_count(&self) -> usize {
        self.blocks.len() * self.segments_per_block
    }

    /// Appends the segments of each block, cut to start at its first term.
    pub fn list_segments<'a>(&'a self, bases: &'a Bases<G>, list: &mut Vec<&'a [StoredOf<G>]>) {
        for block in &self.blocks {
            let (index, first) = (block.bases.start / SEGMENT_POINTS, block.bases.start % SEGMENT_POINTS);
            let multiples = 0..bases.shape().points_per_base();
            list.extend(multiples.map(|multiple| bases.segment(index, multiple).elements_from(first)));
            list.extend(self.glv.then(|| match &block.images {
                Some(images) => images.elements_from(0),
                None => bases.images(index).elements_from(first),
            }));
        }
    }
}

/// A scalar as tasks read it: zero where its base is at infinity, and split in halves for GLV.
#[inline(always)]
pub fn prepared<G: Group>(scalar: &Scalar, base_is_infinite: bool, glv: bool) -> Scalar {
    match &G::ENDOMORPHISM {
        _ if base_is_infinite => Scalar::ZERO,
        Some(endomorphism) if glv => endomorphism.lattice.split(scalar),
        _ => *scalar,
    }
}

/// Fills the terms of each MSM, a block to a task.
pub async fn fill<G: Group>(
    runtime: &Runtime,
    terms: &mut [Terms<G>],
    msms: &[Msm<'_, G>],
) -> Result<(), Error> {
    let mut tasks = Vec::new();
    for (Terms { blocks, glv, .. }, msm) in terms.iter_mut().zip(msms) {
        runtime.memory.make_room(&mut tasks, blocks.len())?;
        tasks.extend(
            blocks
                .iter_mut()
                .map(|block| (block.bases.clone(), (block, msm, *glv)))
                .map(|(range, task)| (task, range)),
        );
    }
    let fill_block = |(block, msm, glv): &mut (&mut Block<G>, &Msm<G>, bool), indices: Range<usize>| {
        let segment = msm.bases.segment(indices.start / SEGMENT_POINTS, 0);
        let first = indices.start % SEGMENT_POINTS;
        block.scalars.grow_to(indices.len(), Scalar::ZERO);
        let scalars = &msm.scalars[indices.start - msm.offset..];
        for (place, (target, scalar)) in block.scalars.iter_mut().zip(scalars).enumerate() {
            *target = prepared::<G>(scalar, segment.is_infinite(first + place), *glv);
        }
        if let Some(images) = &mut block.images {
            images.write_images(0, segment, first..first + indices.len());
        }
        Ok(())
    };
    runtime.for_each(tasks.into_iter(), SEGMENT_POINTS, fill_block).await
}
