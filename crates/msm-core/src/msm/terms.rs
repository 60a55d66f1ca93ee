//! A job's terms, laid out as its tasks read them.

use std::ops::Range;

use crate::Error;
use crate::bases::Bases;
use crate::curve::{Group, LanesOf};
use crate::field::{Factor, Lanes, lane_groups};
use crate::runtime::{Buffer, Runtime};
use crate::scalars::Scalar;
use crate::storage::{SEGMENT_POINTS, Segment, blocks};

/// The terms that meet one block of the bases.
pub struct Block {
    /// Indices of the bases.
    pub bases: Range<usize>,
    /// Zero where the base is at infinity, and split in halves for GLV.
    pub scalars: Buffer<Scalar>,
}

pub struct Terms<G: Group> {
    pub blocks: Vec<Block>,
    /// For GLV, phi of each block's bases, from its first term on.
    pub images: Vec<Segment<G>>,
}

impl<G: Group> Terms<G> {
    pub async fn new(
        runtime: &Runtime,
        bases: &Bases<G>,
        scalars: &[Scalar],
        offset: usize,
        glv: bool,
    ) -> Result<Self, Error> {
        let mut terms = Self { blocks: Vec::new(), images: Vec::new() };
        for bases in blocks(offset..offset + scalars.len()) {
            if glv {
                terms.images.push(Segment::reserve(&runtime.memory, bases.len(), 2)?);
            }
            terms.blocks.push(Block { scalars: runtime.memory.reserve_secret(bases.len())?, bases });
        }

        runtime.begin_phase("split scalars", 0.02, scalars.len());
        let endomorphism = &G::ENDOMORPHISM.filter(|_| glv);
        let mut images = terms.images.iter_mut();
        let tasks = terms
            .blocks
            .iter_mut()
            .map(move |block| ((&mut block.scalars, images.next()), block.bases.clone()));
        let prepare = |(prepared, images): &mut (&mut Buffer<Scalar>, Option<&mut Segment<G>>),
                       indices: Range<usize>| {
            let segment = bases.segment(indices.start / SEGMENT_POINTS, 0);
            let first = indices.start % SEGMENT_POINTS;
            prepared.grow_to(indices.len(), Scalar::ZERO);
            for (place, (prepared, scalar)) in
                prepared.iter_mut().zip(&scalars[indices.start - offset..]).enumerate()
            {
                if !segment.is_infinite(first + place) {
                    *prepared = endomorphism.as_ref().map_or(*scalar, |glv| glv.lattice.split(scalar));
                }
            }
            if let Some((images, glv)) = images.as_mut().zip(endomorphism.as_ref()) {
                let beta = &LanesOf::<G>::splat(&glv.beta);
                images.grow_to(indices.len());
                for places in lane_groups(0..indices.len()) {
                    let [x, y] = &segment.read(places.map(|place| first + place));
                    images.write(places, [&x.times(beta), y]);
                }
            }
            Ok(())
        };
        runtime.for_each(tasks, SEGMENT_POINTS, prepare).await?;
        Ok(terms)
    }
}
