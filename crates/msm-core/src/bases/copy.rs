//! Copies of bases for another instance of the same build. They travel as they are stored, so making
//! one costs little more than moving its bytes.

use std::ops::Range;

use super::Bases;
use crate::Error;
use crate::curve::{Group, StoredOf};
use crate::plan::Form;
use crate::plan::bucket_set::Decomposition;
use crate::runtime::Memory;
use crate::storage::{SEGMENT_POINTS, Segment, blocks};

impl<G: Group> Bases<G> {
    fn stored_point_size(&self) -> usize {
        self.form.coordinates() * size_of::<StoredOf<G>>()
    }

    /// A record is a base's multiples, and a byte that says whether it is at infinity.
    pub fn stored_record_size(&self) -> usize {
        self.shape.points_per_base() * self.stored_point_size() + 1
    }

    fn can_have_images(&self) -> bool {
        G::ENDOMORPHISM.is_some() && self.form == Form::Weierstrass
    }

    /// The memory of a copy of `len` bases.
    pub fn copy_bytes(&self, len: usize, with_images: bool) -> u64 {
        let points = self.shape.points_per_base() + usize::from(with_images && self.can_have_images());
        len as u64 * (points * self.stored_point_size()) as u64 + size_of_val(&self.decompositions[..]) as u64
    }

    /// Empty bases of the same kind, with room for `len`.
    pub fn reserve_copy(&self, memory: &Memory, len: usize, with_images: bool) -> Result<Self, Error> {
        let reserve = |multiples: usize| {
            let mut segments = Vec::new();
            memory.make_room(&mut segments, blocks(0..len).len() * multiples)?;
            for block in blocks(0..len).flat_map(|block| std::iter::repeat_n(block, multiples)) {
                segments.push(Segment::reserve(memory, block.len(), self.form.coordinates())?);
            }
            Ok(segments)
        };
        memory.all_or_none(self.copy_bytes(len, with_images), || {
            let mut decompositions = memory.reserve(self.decompositions.len())?.filled(Decomposition::NONE);
            decompositions.copy_from_slice(&self.decompositions);
            let segments = reserve(self.shape.points_per_base())?;
            let images = reserve(usize::from(with_images && self.can_have_images()))?;
            Ok(Self { len: 0, segments, images, decompositions, ..*self })
        })
    }

    pub fn read_stored(&self, indices: Range<usize>, records: &mut [u8]) {
        for (index, record) in indices.zip(records.chunks_exact_mut(self.stored_record_size())) {
            let (is_infinite, points) = record.split_last_mut().expect("a record has a flag");
            *is_infinite = self.is_infinite(index).into();
            for (multiple, point) in points.chunks_exact_mut(self.stored_point_size()).enumerate() {
                point.copy_from_slice(
                    self.segment(index / SEGMENT_POINTS, multiple).bytes(index % SEGMENT_POINTS),
                );
            }
        }
    }

    /// Fills more of what `reserve_copy` made.
    pub fn append_stored(&mut self, records: &[u8]) {
        let (point_size, first) = (self.stored_point_size(), self.len);
        for record in records.chunks_exact(self.stored_record_size()) {
            let (&is_infinite, points) = record.split_last().expect("a record has a flag");
            let first_segment = self.segment_index(self.len / SEGMENT_POINTS, 0);
            for (segment, point) in
                self.segments[first_segment..].iter_mut().zip(points.chunks_exact(point_size))
            {
                segment.write_bytes(self.len % SEGMENT_POINTS, point, is_infinite != 0);
            }
            self.len += 1;
        }
        for indices in blocks(first..self.len) {
            let (block, place) = (indices.start / SEGMENT_POINTS, indices.start % SEGMENT_POINTS);
            let points = &self.segments[self.segment_index(block, 0)];
            if let Some(images) = self.images.get_mut(block) {
                images.write_images(place, points, place..place + indices.len());
            }
        }
    }
}
