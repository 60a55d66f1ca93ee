//! Bases of any group behind one type, so that what works on them is compiled once.

use std::any::Any;

use crate::Error;
use crate::bases::Bases;
use crate::buckets::Registers;
use crate::codec::Format;
use crate::curve::{Group, Lattice, ScalarOf, StoredOf};
use crate::field::PrimeField;
use crate::runtime::Memory;

/// Bases in Weierstrass form, without a table.
pub trait Points: Any + Send + Sync {
    fn count(&self) -> usize;
    fn is_infinite(&self, index: usize) -> bool;
    fn lattice(&self) -> Option<Lattice>;
    /// r, if the curve has points whose order is another.
    fn subgroup_order(&self) -> Option<[u32; 8]>;
    /// The bytes of a point in `format`, or without one as it is stored.
    fn record_size(&self, format: Option<&Format>) -> usize;
    /// Empty bases of the same group, with room for `count`.
    fn reserve(&self, memory: &Memory, count: usize) -> Result<Box<dyn Points>, Error>;
    fn append(&mut self, stored_records: &[u8]);
    /// Registers whose bases are these, and from the next segment on `others`, of the same group.
    fn registers<'a>(
        &'a self,
        others: Option<&'a dyn Points>,
        memory: &Memory,
        count: usize,
        batch: usize,
    ) -> Result<Registers<'a>, Error>;
}

impl<G: Group> Points for Bases<G> {
    fn count(&self) -> usize {
        self.len()
    }

    fn is_infinite(&self, index: usize) -> bool {
        self.is_infinite(index)
    }

    fn lattice(&self) -> Option<Lattice> {
        G::ENDOMORPHISM.map(|endomorphism| endomorphism.lattice)
    }

    fn subgroup_order(&self) -> Option<[u32; 8]> {
        G::HAS_COFACTOR.then_some(ScalarOf::<G>::MODULUS)
    }

    fn record_size(&self, format: Option<&Format>) -> usize {
        format.map_or(self.stored_record_size(), Format::size::<G::Field>)
    }

    fn reserve(&self, memory: &Memory, count: usize) -> Result<Box<dyn Points>, Error> {
        Ok(Box::new(self.reserve_copy(memory, count, false)?))
    }

    fn append(&mut self, stored_records: &[u8]) {
        self.append_stored(stored_records);
    }

    fn registers<'a>(
        &'a self,
        others: Option<&'a dyn Points>,
        memory: &Memory,
        count: usize,
        batch: usize,
    ) -> Result<Registers<'a>, Error> {
        let mut segments = Vec::new();
        for points in [self as &dyn Points].into_iter().chain(others) {
            let is_plain = |bases: &&Self| bases.stored_record_size() == 2 * size_of::<StoredOf<G>>() + 1;
            let bases = (points as &dyn Any).downcast_ref().filter(is_plain);
            let bases =
                bases.ok_or(Error::BadOption("the points must be of one group, and without a table"))?;
            memory.make_room(&mut segments, bases.blocks().len())?;
            segments.extend(bases.blocks());
        }
        Registers::reserve::<G>(memory, segments, count, batch)
    }
}
