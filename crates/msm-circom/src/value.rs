//! A field element as circom lays it out, in any of its forms:
//!
//! | Form | Head | Words |
//! | --- | --- | --- |
//! | Short | A signed 32-bit number | Anything, or with `MONTGOMERY` that form of the number |
//! | Plain | `LONG` | The number |
//! | Montgomery | `LONG` and `MONTGOMERY` | The number times R |
//!
//! Results are short or plain for as long as they can be, and only products of large numbers start a Montgomery
//! form. An operand is converted in place, so that its next use finds it ready, but a short one stays short.

use std::cell::Cell;

use msm_core::field::uint;

use crate::field::{self, P};
use crate::montgomery;
use crate::words::{self, Words};

const LONG: u64 = 1 << 63;
const MONTGOMERY: u64 = 1 << 62;

/// Any two arguments of an operation may be the same value, hence the cells.
#[derive(Default)]
#[repr(C)]
pub struct Value {
    /// A `u64`, but values are aligned only to four bytes.
    head: Cell<[u8; 8]>,
    words: Cell<Words>,
}

/// Both numbers, if both are short.
#[inline(always)]
pub fn shorts(a: &Value, b: &Value) -> Option<(i32, i32)> {
    let (a, b) = (a.head(), b.head());
    ((a | b) & LONG == 0).then_some((a as i32, b as i32))
}

impl Value {
    #[inline(always)]
    fn head(&self) -> u64 {
        u64::from_le_bytes(self.head.get())
    }

    #[inline(always)]
    fn set_head(&self, head: u64) {
        self.head.set(head.to_le_bytes());
    }

    #[inline(always)]
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    #[inline(always)]
    pub fn short(&self) -> Option<i32> {
        (self.head() & LONG == 0).then_some(self.head() as i32)
    }

    /// The number, if it could be short.
    #[inline(always)]
    pub fn shortened(&self) -> Option<i32> {
        if self.short().is_none() {
            self.set_plain(self.plain());
        }
        self.short()
    }

    #[inline(always)]
    pub fn is_montgomery(&self) -> bool {
        self.head() >= LONG | MONTGOMERY
    }

    /// Of a long value, in whichever form it has.
    #[inline(always)]
    pub fn words(&self) -> Words {
        self.words.get()
    }

    /// The number, from 0 to p - 1.
    #[inline(always)]
    pub fn plain(&self) -> Words {
        if self.head() & (LONG | MONTGOMERY) != LONG {
            self.write_plain_words();
        }
        self.words()
    }

    #[inline(never)]
    fn write_plain_words(&self) {
        if self.is_montgomery() {
            self.set_plain(montgomery::product(&self.words(), &words::from_u64(1)));
        }
        if let Some(short) = self.short() {
            self.set_short(short);
            self.write_words(residue(short.into()));
        }
    }

    /// The number times R.
    #[inline(always)]
    pub fn montgomery(&self) -> Words {
        if self.head() & MONTGOMERY == 0 {
            self.write_montgomery_words();
        }
        self.words()
    }

    #[inline(never)]
    fn write_montgomery_words(&self) {
        match self.short() {
            Some(short) => self.write_words(field::times_short(&field::R, short)),
            None => self.write_product(&self.words, &Cell::new(field::R_SQUARED)),
        }
        self.set_head(self.head() | MONTGOMERY);
    }

    #[inline(always)]
    pub fn set(&self, other: &Self) {
        match other.short() {
            Some(short) => self.set_short(short),
            None => {
                self.set_head(other.head());
                self.words.set(other.words.get());
            }
        }
    }

    #[inline(always)]
    pub fn set_short(&self, short: i32) {
        self.set_head((short as u32).into());
    }

    #[inline(always)]
    pub fn set_integer(&self, integer: i64) {
        match i32::try_from(integer) {
            Ok(short) => self.set_short(short),
            Err(_) => self.set_long_integer(integer),
        }
    }

    #[inline(never)]
    fn set_long_integer(&self, integer: i64) {
        self.set_long(LONG, residue(integer));
    }

    /// Makes it short if it can.
    #[inline(always)]
    pub fn set_plain(&self, plain: Words) {
        self.set_long(LONG, plain);
        self.shorten();
    }

    #[inline(never)]
    fn shorten(&self) {
        let plain = self.words();
        let low = uint::bits(&plain, 0, 64);
        let integer = if words::is_zero(&plain[2..]) {
            i128::from(low)
        } else if words::are_equal(&plain[2..], &P[2..]) {
            i128::from(low) - i128::from(uint::bits(&P, 0, 64))
        } else {
            return;
        };
        if let Ok(short) = i32::try_from(integer) {
            self.set_short(short);
        }
    }

    /// Takes words in Montgomery form, or else plain ones.
    #[inline(always)]
    pub fn set_words(&self, words: Words, is_montgomery: bool) {
        self.set_long(if is_montgomery { LONG | MONTGOMERY } else { LONG }, words);
        if !is_montgomery {
            self.shorten();
        }
    }

    /// The form in which a value leaves the module.
    #[inline(always)]
    pub fn make_long_and_plain(&self) {
        match self.short() {
            Some(short @ 0..) => self.set_long(LONG, words::from_u64(short as u64)),
            _ => self.set_long(LONG, self.plain()),
        }
    }

    #[inline(always)]
    fn set_long(&self, head: u64, words: Words) {
        self.set_head(head);
        self.write_words(words);
    }

    /// Two at a time, as a copy reads them: a load that spans two recent stores must wait for both.
    #[inline(always)]
    fn write_words(&self, words: Words) {
        let pair = |i: usize| u64::from(words[i]) | u64::from(words[i + 1]) << 32;
        // SAFETY: the cell has the size of four pairs, wasm is little-endian, and no reference into it exists.
        unsafe {
            self.words.as_ptr().cast::<[u64; 4]>().write_unaligned([pair(0), pair(2), pair(4), pair(6)])
        };
    }

    /// The Montgomery product of two long values, one of which is in that form. It has the form of the other.
    #[inline(always)]
    pub fn set_product(&self, a: &Self, b: &Self) {
        let head = a.head() & b.head() & (LONG | MONTGOMERY);
        self.write_product(&a.words, &b.words);
        self.set_head(head);
        if head == LONG {
            self.shorten();
        }
    }

    #[inline(never)]
    fn write_product(&self, a: &Cell<Words>, b: &Cell<Words>) {
        self.write_words(montgomery::product(&a.get(), &b.get()));
    }
}

#[inline(always)]
fn residue(integer: i64) -> Words {
    let magnitude = words::from_u64(integer.unsigned_abs());
    if integer < 0 { uint::sub(&P, &magnitude).0 } else { magnitude }
}

/// The words of both in one form, and whether that is Montgomery's.
#[inline(always)]
pub fn in_one_form(a: &Value, b: &Value) -> (Words, Words, bool) {
    let is_montgomery = write_words_in_one_form(a, b);
    (a.words(), b.words(), is_montgomery)
}

#[inline(always)]
fn write_words_in_one_form(a: &Value, b: &Value) -> bool {
    let is_montgomery = a.is_montgomery() || b.is_montgomery();
    for value in [a, b] {
        let _ = if is_montgomery { value.montgomery() } else { value.plain() };
    }
    is_montgomery
}
