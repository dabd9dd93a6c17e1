//! Sets of rows, with a bit for each. They are split as the table of evidence is, so that a thread narrows one row
//! group at a time.

use std::ops::Range;

use medphrase_features::ROW_GROUP_SIZE;
use medphrase_store::Result;
use rayon::prelude::*;

const WORD_BITS: usize = u64::BITS as usize;
pub(crate) const GROUP_ROWS: usize = ROW_GROUP_SIZE as usize;

/// Some rows of one row group, by their offsets from its first row.
#[derive(Clone)]
pub(crate) struct GroupSet(pub [u64; GROUP_ROWS / WORD_BITS]);

/// The positions of the set bits of some words, in rising order.
fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(number, &word)| {
        let mut rest = word;
        std::iter::from_fn(move || {
            let bit = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(number * WORD_BITS + bit)
        })
    })
}

impl GroupSet {
    pub const EMPTY: Self = Self([0; GROUP_ROWS / WORD_BITS]);

    /// It has no branch, since the passes test conditions that the processor cannot predict.
    #[inline]
    pub fn insert_if(&mut self, offset: usize, holds: bool) {
        self.0[offset % GROUP_ROWS / WORD_BITS] |= u64::from(holds) << (offset % WORD_BITS);
    }

    #[inline]
    pub fn contains(&self, offset: usize) -> bool {
        self.0[offset % GROUP_ROWS / WORD_BITS] >> (offset % WORD_BITS) & 1 == 1
    }

    pub fn intersect(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            *own &= other;
        }
    }

    pub fn unite(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            *own |= other;
        }
    }

    pub fn offsets(&self) -> impl Iterator<Item = usize> {
        ones(&self.0)
    }
}

/// A flag for each row of a row group. A pass over all rows sets bytes about twice as fast as bits, and packs them
/// at its end.
pub(crate) struct GroupFlags(pub [bool; GROUP_ROWS]);

impl GroupFlags {
    pub const CLEAR: Self = Self([false; GROUP_ROWS]);

    /// The flags from that of a row of the index to the end of its group.
    pub fn starting_at(&mut self, row: u32) -> &mut [bool] {
        &mut self.0[row as usize % GROUP_ROWS..]
    }

    pub fn packed(&self) -> GroupSet {
        // Multiplying by this gathers the lowest bits of eight bytes in the highest byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let byte = |flags: &[bool; 8]| {
            u64::from_le_bytes(flags.map(u8::from)).wrapping_mul(GATHER) >> (u64::BITS - u8::BITS)
        };
        let mut set = GroupSet::EMPTY;
        for (word, flags) in set.0.iter_mut().zip(self.0.as_chunks::<WORD_BITS>().0) {
            let high_first = flags.as_chunks().0.iter().rev();
            *word = high_first.fold(0, |bits, flags| bits << u8::BITS | byte(flags));
        }
        set
    }
}

/// The rows of a row group, of which the last group may lack some.
pub(crate) fn rows_of_group(group: usize) -> Range<u32> {
    let first = (group * GROUP_ROWS) as u32;
    first..first.saturating_add(ROW_GROUP_SIZE)
}

/// Some rows of an index.
pub struct RowSet(Vec<GroupSet>);

impl RowSet {
    /// All rows of an index that has so many.
    pub fn all(rows: u32) -> Self {
        let mut set = Self::of(rows, []);
        let words = set.0.iter_mut().flat_map(|group| &mut group.0);
        for (word, first) in words.zip((0..rows as usize).step_by(WORD_BITS)) {
            *word = u64::MAX >> (first + WORD_BITS).saturating_sub(rows as usize);
        }
        set
    }

    /// These rows of an index that has so many.
    pub fn of(rows: u32, members: impl IntoIterator<Item = u32>) -> Self {
        let mut groups = vec![GroupSet::EMPTY; (rows as usize).div_ceil(GROUP_ROWS)];
        for row in members {
            groups[row as usize / GROUP_ROWS].insert_if(row as usize, true);
        }
        Self(groups)
    }

    /// Whether it holds a row.
    #[inline]
    pub fn contains(&self, row: u32) -> bool {
        let group = self.0.get(row as usize / GROUP_ROWS);
        group.is_some_and(|group| group.contains(row as usize))
    }

    /// Keeps the rows that another set has too.
    pub fn intersect(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            own.intersect(other);
        }
    }

    /// Keeps the rows that pass a test.
    pub fn retain(&mut self, passes: impl Fn(u32) -> bool + Sync) {
        self.0.par_iter_mut().enumerate().for_each(|(group, set)| {
            let first = rows_of_group(group).start;
            let mut passing = GroupSet::EMPTY;
            set.offsets()
                .for_each(|offset| passing.insert_if(offset, passes(first + offset as u32)));
            *set = passing;
        });
    }

    /// Keeps the rows whose value passes a test, given a value for each row.
    pub fn retain_by_value(&mut self, values: &[u32], passes: impl Fn(u32) -> bool + Sync) {
        let groups = self.0.par_iter_mut().zip(values.par_chunks(GROUP_ROWS));
        groups.for_each(|(set, values)| {
            let mut flags = GroupFlags::CLEAR;
            for (flag, &value) in flags.0.iter_mut().zip(values) {
                *flag = passes(value);
            }
            set.intersect(&flags.packed());
        });
    }

    /// Keeps the rows that `passing` gives for each row group. It gets the group's number and the rows that are left.
    pub(crate) fn narrow(
        &mut self,
        passing: impl Fn(usize, &GroupSet) -> Result<GroupSet> + Sync,
    ) -> Result<()> {
        let groups = self.0.par_iter_mut().enumerate();
        groups
            .filter(|(_, set)| set.offsets().next().is_some())
            .try_for_each(|(group, set)| {
                let passing = passing(group, set)?;
                set.intersect(&passing);
                Ok(())
            })
    }

    /// Its rows, in rising order.
    pub fn to_vec(&self) -> Vec<u32> {
        let mut rows = Vec::new();
        for (group, set) in self.0.iter().enumerate() {
            let first = rows_of_group(group).start;
            rows.extend(set.offsets().map(|offset| first + offset as u32));
        }
        rows
    }

    /// A bit for each row of `order`, which says whether it holds that row. All must be rows of the same index.
    pub fn marks_in(&self, order: &[u32]) -> Vec<u64> {
        let words = Vec::from_iter(self.0.iter().flat_map(|group| group.0));
        let mark = |rows: &[u32]| {
            let mut flags = GroupFlags::CLEAR;
            for (flag, &row) in flags.0.iter_mut().zip(rows) {
                *flag = words[row as usize / WORD_BITS] & 1 << (row as usize % WORD_BITS) != 0;
            }
            flags.packed().0
        };
        Vec::from_par_iter(order.par_chunks(GROUP_ROWS).map(mark)).into_flattened()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_gives_the_rows_that_a_plain_filter_does() {
        for rows in [0, 1, 64, 65, ROW_GROUP_SIZE, 150_001] {
            let mut set = RowSet::all(rows);
            assert_eq!(set.to_vec(), Vec::from_iter(0..rows));
            // The gap leaves some tasks with nothing to write.
            let passes = |row: u32| row % 7 < 3 && !(10_000..90_000).contains(&row);
            set.retain(passes);
            let mut by_value = RowSet::all(rows);
            by_value.retain_by_value(&Vec::from_iter(0..rows), passes);
            assert_eq!(by_value.to_vec(), set.to_vec());
            let mut order = Vec::from_iter((0..rows).rev());
            let chosen = Vec::from_iter(ones(&set.marks_in(&order)).map(|place| order[place]));
            order.retain(|&row| passes(row));
            assert_eq!(chosen, order);
        }
    }
}
