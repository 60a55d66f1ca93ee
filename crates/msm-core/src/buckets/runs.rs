//! The points that have fallen into buckets, and their sorting into runs. Integers only.

use super::Operand;
use crate::Error;
use crate::field::{LANES, Mask, each_lane, mask_of};
use crate::plan::Capacity;
use crate::runtime::{Buffer, Memory};

/// A point, and the bucket that it is in.
#[derive(Clone, Copy)]
pub struct Entry {
    pub bucket: u32,
    pub operand: Operand,
}

/// Some points of one bucket, which lie side by side once they are sorted.
#[derive(Clone, Copy, Default)]
struct Run {
    bucket: u32,
    end: u32,
    len: u32,
}

/// Four runs that are summed in the four lanes, and end together. The first is the longest.
#[derive(Clone, Copy, Default)]
pub(super) struct Bundle {
    /// The place of each among the runs, which is also the slot that its sum goes to.
    pub slots: [u32; LANES],
    ends: [u32; LANES],
    lens: [u32; LANES],
    /// Points that the longest run has yet to give.
    pub left: u32,
}

impl Bundle {
    /// The lanes whose runs have not begun, so that the next point replaces their sum.
    #[inline(always)]
    pub fn waiting(&self) -> Mask {
        mask_of(|lane| self.lens[lane] <= self.left)
    }
}

pub(super) struct Runs {
    entries: Buffer<Entry>,
    len: usize,
    /// A number for each bucket. It is zero between calls.
    scratch: Buffer<u32>,
    buckets: usize,
    occupied: Buffer<u32>,
    sorted: Buffer<Operand>,
    /// Longest first.
    runs: Buffer<Run>,
    /// Those that are still to be summed.
    pending: std::ops::Range<usize>,
}

impl Runs {
    pub fn reserve(memory: &Memory, capacity: &Capacity) -> Result<Self, Error> {
        Ok(Self {
            entries: memory.reserve_secret(capacity.entries())?,
            len: 0,
            scratch: memory.reserve_secret(capacity.buckets)?,
            buckets: capacity.buckets,
            occupied: memory.reserve_secret(capacity.occupied + 1)?,
            sorted: memory.reserve_secret(capacity.entries())?,
            runs: memory.reserve_secret(capacity.runs())?,
            pending: 0..0,
        })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn has_room(&self, count: usize) -> bool {
        self.len + count <= self.entries.capacity()
    }

    /// `write` gets room for `most` entries, and says how many it wrote.
    #[inline(always)]
    pub fn extend(&mut self, most: usize, write: impl FnOnce(&mut [Entry]) -> usize) {
        self.grow(most);
        self.len += write(&mut self.entries[self.len..][..most]);
    }

    #[inline(never)]
    fn grow(&mut self, count: usize) {
        self.entries.grow_to(self.len + count, Entry { bucket: 0, operand: Operand::NONE });
    }

    /// Moves each point to the buckets that `targets` gives for its own: none, one or two.
    #[inline(always)]
    pub fn redirect(&mut self, targets: impl Fn(u32) -> [Option<u32>; 2]) {
        // From the top down, so that what is written covers only what has been read.
        let (count, mut start) = (self.len, 2 * self.len);
        self.grow(count);
        for index in (0..count).rev() {
            let Entry { bucket, operand } = self.entries[index];
            for bucket in targets(bucket).into_iter().flatten() {
                start -= 1;
                self.entries[start] = Entry { bucket, operand };
            }
        }
        self.entries.copy_within(start..2 * count, 0);
        self.len = 2 * count - start;
    }

    /// The one point in each of `buckets`, or [`Operand::NONE`].
    #[inline(never)]
    pub fn look_up(&mut self, buckets: &[u32]) -> Vec<Operand> {
        self.scratch.grow_to(self.buckets, 0);
        let (entries, places) = (&self.entries[..self.len], &mut self.scratch[..]);
        entries.iter().zip(1..).for_each(|(entry, place)| places[entry.bucket as usize] = place);
        let operand = |&bucket: &u32| match places[bucket as usize] {
            0 => Operand::NONE,
            place => entries[place as usize - 1].operand,
        };
        let operands = buckets.iter().map(operand).collect();
        entries.iter().for_each(|entry| places[entry.bucket as usize] = 0);
        operands
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Turns the entries into runs, by two counting sorts: points by their buckets, and runs by their lengths.
    /// A crowded bucket is cut into several runs, so that `batch` lanes stay busy for any digits.
    /// Gives the number of runs, and of buckets among them.
    #[inline(never)]
    pub fn sort(&mut self, batch: usize) -> (usize, usize) {
        let entries = &self.entries[..std::mem::take(&mut self.len)];
        let longest = longest_run(entries.len(), batch) as u32;
        self.scratch.grow_to(self.buckets, 0);
        self.occupied.grow_to(self.occupied.capacity().min(entries.len()), 0);
        let (counts, occupied) = (&mut self.scratch[..], &mut self.occupied[..]);

        let mut buckets = 0;
        for &Entry { bucket, .. } in entries {
            // Without a branch, which would be mispredicted for each bucket.
            occupied[buckets] = bucket;
            buckets += usize::from(counts[bucket as usize] == 0);
            counts[bucket as usize] += 1;
        }
        let occupied = &occupied[..buckets];

        // For each length, the runs that have it and the points of the buckets that start with one. Both are laid
        // out longest first, so that they are read in order.
        let [mut places, mut ends] = [[0; Capacity::LONGEST_RUN + 1]; 2];
        for &bucket in occupied {
            let points = counts[bucket as usize];
            ends[points.min(longest) as usize] += points;
            cut(points, longest, |len| places[len as usize] += 1);
        }
        let count = start_from_the_top(&mut places) as usize;
        start_from_the_top(&mut ends);
        self.runs.grow_to(count, Run::default());
        let runs = &mut self.runs[..count];
        for &bucket in occupied {
            let end = &mut ends[counts[bucket as usize].min(longest) as usize];
            cut(std::mem::replace(&mut counts[bucket as usize], *end), longest, |len| {
                *end += len;
                runs[places[len as usize] as usize] = Run { bucket, end: *end, len };
                places[len as usize] += 1;
            });
        }

        self.sorted.grow_to(entries.len(), Operand::NONE);
        let (starts, sorted) = (counts, &mut self.sorted[..]);
        for &Entry { bucket, operand } in entries {
            sorted[starts[bucket as usize] as usize] = operand;
            starts[bucket as usize] += 1;
        }
        occupied.iter().for_each(|&bucket| starts[bucket as usize] = 0);
        self.pending = 0..count;
        (count, buckets)
    }

    /// The longest runs that are left, unless they are shorter than `least`. Spare lanes repeat the last run.
    #[inline(never)]
    pub fn next_bundle(&mut self, least: u32) -> Option<Bundle> {
        let std::ops::Range { start, end } = self.pending;
        let left = self.runs[start..end].first().map(|run| run.len).filter(|&len| len >= least)?;
        self.pending.start = end.min(start + LANES);
        let places = each_lane(|lane| (start + lane).min(end - 1));
        Some(Bundle {
            slots: each_lane(|lane| places[lane] as u32),
            ends: each_lane(|lane| self.runs[places[lane]].end),
            lens: each_lane(|lane| self.runs[places[lane]].len),
            left,
        })
    }

    /// The next point of each run. One that has not begun gives its first.
    #[inline(always)]
    pub fn next_points(&self, bundle: &mut Bundle) -> [Operand; LANES] {
        let Bundle { ends, lens, left, .. } = *bundle;
        bundle.left -= 1;
        each_lane(|lane| self.sorted[(ends[lane] - lens[lane].min(left)) as usize])
    }

    /// Lists a bundle's sums as points of their buckets, but for the lanes that came to infinity.
    #[inline(never)]
    pub fn finish(&mut self, bundle: &Bundle, infinite: Mask) {
        for (lane, slot) in (bundle.slots[0]..=bundle.slots[LANES - 1]).enumerate() {
            self.entries[self.len] =
                Entry { bucket: self.runs[slot as usize].bucket, operand: Operand::slot(slot) };
            self.len += usize::from(infinite >> lane & 1 == 0);
        }
    }
}

/// Short enough to fill the batch. But each cut makes a sum that must be moved again, and so the more points
/// there are, the more rounds that are not full it is worth to save one.
fn longest_run(points: usize, batch: usize) -> usize {
    points.div_ceil(batch).max((3 + points / 256).min(8)).min(Capacity::LONGEST_RUN)
}

/// Replaces each size by the sum of those after it, and gives the sum of all.
#[inline(never)]
fn start_from_the_top(sizes: &mut [u32]) -> u32 {
    sizes.iter_mut().rev().fold(0, |start, size| start + std::mem::replace(size, start))
}

#[inline(always)]
fn cut(mut points: u32, longest: u32, mut visit: impl FnMut(u32)) {
    while points > longest {
        visit(longest);
        points -= longest;
    }
    visit(points);
}
