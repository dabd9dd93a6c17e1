//! For each of some keys, such as years, a set of the rows of one row group.
//!
//! A small set is a list of 16-bit offsets. One that would be no shorter that way is a bit for each row, so its length
//! tells which it is.

use std::ops::RangeInclusive;

use medphrase_store::{Result, Stored, Writer};

use crate::row_set::{GROUP_ROWS, GroupSet};

const UNIT_BITS: usize = u16::BITS as usize;
/// The length of a set that is stored as bits.
const DENSE: usize = GROUP_ROWS / UNIT_BITS;
const UNITS_A_WORD: usize = size_of::<u64>() / size_of::<u16>();

/// Sets that are being gathered.
#[derive(Default)]
pub(super) struct KeyedSets {
    /// Each key, with where its set ends.
    keys: Vec<[u32; 2]>,
    sets: Vec<u16>,
}

impl KeyedSets {
    /// Adds the distinct offsets of a key that is greater than those before it.
    pub fn push(&mut self, key: u32, offsets: impl ExactSizeIterator<Item = u16>) {
        if offsets.len() < DENSE {
            self.sets.extend(offsets);
        } else {
            let mut units = [0; DENSE];
            for offset in offsets.map(usize::from) {
                units[offset / UNIT_BITS] |= 1 << (offset % UNIT_BITS);
            }
            self.sets.extend(units);
        }
        self.keys.push([key, self.sets.len() as u32]);
    }

    pub fn write(&self, writer: &Writer, name: &str) -> Result<()> {
        writer.put(&format!("{name} keys"), &self.keys)?;
        writer.put(&format!("{name} sets"), &self.sets)
    }
}

/// Adds to `rows` the stored sets whose keys are in a range.
pub(super) fn add_sets(
    stored: &Stored,
    name: &str,
    wanted: RangeInclusive<u32>,
    rows: &mut GroupSet,
) -> Result<()> {
    let keys = stored.array::<[u32; 2]>(&format!("{name} keys"))?;
    let sets = stored.array::<u16>(&format!("{name} sets"))?;
    let (before, rest) = keys.split_at(keys.partition_point(|[key, _]| key < wanted.start()));
    let mut start = before.last().map_or(0, |&[_, end]| end as usize);
    for &[_, end] in rest.iter().take_while(|[key, _]| key <= wanted.end()) {
        let set = &sets[start..end as usize];
        start = end as usize;
        if set.len() < DENSE {
            set.iter()
                .for_each(|&offset| rows.insert_if(offset.into(), true));
            continue;
        }
        for (word, units) in rows.0.iter_mut().zip(set.as_chunks::<UNITS_A_WORD>().0) {
            let high_first = units.iter().rev();
            *word |= high_first.fold(0, |bits, &unit| bits << UNIT_BITS | u64::from(unit));
        }
    }
    Ok(())
}
