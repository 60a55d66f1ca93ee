//! The bytes of one point: its elements and its flags.

use super::{Format, Order, Sign};
use crate::curve::Affine;
use crate::field::{Element, Field, PrimeField};

pub(super) enum Record<F> {
    Infinity,
    /// With y left at zero, and given by its sign, where the format is compressed.
    Finite {
        point: Affine<F>,
        sign: bool,
    },
}

impl Sign {
    pub(super) fn of<F: Field>(self, y: &F) -> bool {
        let [c0, c1] = y.components();
        let words = match self {
            Self::Odd => c0.to_integer(),
            // Doubling the larger of the two takes off p, which is odd.
            Self::Larger => (if c1 == Element::ZERO { c0 } else { c1 }).doubled().reduced().to_integer(),
            Self::OddMontgomery => (if c0 == Element::ZERO { c1 } else { c0 }).to_montgomery(),
        };
        words.as_ref()[0] % 2 == 1
    }
}

impl Format {
    fn flag_position(&self, record: &[u8]) -> usize {
        if self.order == Order::BigEndian { 0 } else { record.len() - 1 }
    }

    /// Where a component of x (coordinate 0) or y lies, with its padding.
    fn place<F: Field>(&self, coordinate: usize, component: usize) -> std::ops::Range<usize> {
        let index =
            coordinate * F::DEGREE + if self.c1_first { F::DEGREE - 1 - component } else { component };
        let width = self.padding + F::Prime::BYTES;
        index * width..(index + 1) * width
    }

    /// The error is a predicate for "point 7".
    pub(super) fn read<F: Field>(&self, record: &[u8]) -> Result<Record<F>, &'static str> {
        let flag_position = self.flag_position(record);
        let flags = record[flag_position] & self.flags.mask;
        let is_flagged_infinite = self.flags.infinity == Some(flags);
        if !is_flagged_infinite && !self.flags.signs.contains(&flags) {
            return Err("has flag bits that this format does not allow");
        }
        let has_flag_byte = record.len() % 2 == 1;
        if has_flag_byte && record[flag_position] != flags {
            return Err("has stray bits in its flag byte");
        }

        let mut coordinates = [F::ZERO; 2];
        for (index, coordinate) in
            coordinates.iter_mut().enumerate().take(if self.compressed { 1 } else { 2 })
        {
            let mut components = [F::Prime::ZERO; 2];
            for (component, value) in components.iter_mut().enumerate().take(F::DEGREE) {
                let place = self.place::<F>(index, component);
                let flags = if place.contains(&flag_position) { flags } else { 0 };
                *value = self.read_element(&record[place], flags)?;
            }
            *coordinate = F::from_components(components);
        }

        let point = Affine { x: coordinates[0], y: coordinates[1] };
        let is_zero = point.infinite_lanes() != 0;
        match is_flagged_infinite {
            true if is_zero || self.infinity_has_coordinates => Ok(Record::Infinity),
            true => Err("has the infinity flag, but other bits are set too"),
            false if is_zero && flags == 0 && self.flags.zero_is_infinity => Ok(Record::Infinity),
            false => Ok(Record::Finite { point, sign: flags != self.flags.signs[0] }),
        }
    }

    /// `flags` are set in the most significant byte, and are no part of the value.
    fn read_element<F: PrimeField>(&self, bytes: &[u8], flags: u8) -> Result<F, &'static str> {
        let (padding, bytes) = bytes.split_at(self.padding);
        if padding.iter().any(|&byte| byte != 0) {
            return Err("has padding that is not zero");
        }
        let mut words = F::MODULUS;
        let (targets, sources) = (words.as_mut(), bytes.as_chunks().0);
        match self.order {
            Order::LittleEndian => {
                targets.iter_mut().zip(sources).for_each(|(word, &bytes)| *word = u32::from_le_bytes(bytes))
            }
            Order::BigEndian => targets
                .iter_mut()
                .rev()
                .zip(sources)
                .for_each(|(word, &bytes)| *word = u32::from_be_bytes(bytes)),
        }
        targets[targets.len() - 1] ^= u32::from(flags) << 24;
        let element = if self.montgomery { F::from_montgomery(words) } else { F::from_integer(words) };
        element.ok_or("has a coordinate that is not below the field's modulus")
    }

    /// `record` is zeroed.
    pub(super) fn write<F: Field>(&self, point: &Affine<F>, record: &mut [u8]) {
        for (index, coordinate) in
            [point.x, point.y].iter().enumerate().take(if self.compressed { 1 } else { 2 })
        {
            for (component, value) in coordinate.components().iter().enumerate().take(F::DEGREE) {
                let words = if self.montgomery { value.to_montgomery() } else { value.to_integer() };
                let bytes = &mut record[self.place::<F>(index, component)][self.padding..];
                bytes
                    .as_chunks_mut()
                    .0
                    .iter_mut()
                    .zip(words.as_ref())
                    .for_each(|(bytes, word)| *bytes = word.to_le_bytes());
                if self.order == Order::BigEndian {
                    bytes.reverse();
                }
            }
        }
        let [without_sign, with_sign] = self.flags.signs;
        record[self.flag_position(record)] |= match point.infinite_lanes() {
            0 if with_sign != without_sign && self.flags.sign.of(&point.y) => with_sign,
            0 => without_sign,
            // A format without infinity gets an x beyond the modulus, since x = 0 could be read as a point.
            _ if self.compressed && self.flags.infinity.is_none() && !self.flags.zero_is_infinity => 0xff,
            _ => self.flags.infinity.unwrap_or(0),
        };
    }
}
