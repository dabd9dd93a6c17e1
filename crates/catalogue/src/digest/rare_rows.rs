//! The records of a row group's rare rows, as one list of 32-bit entries in the order of the records.
//!
//! An entry holds the step from the record before, a flag, and the row's offset. A step that is too long for one entry
//! takes several, of which only the last has the flag. Entries of one width can be read without a branch, which is
//! several times as fast as reading postings.

use medphrase_store::Bits;

use crate::row_set::{GROUP_ROWS, GroupFlags, GroupSet};

const HOLDS_ROW: u32 = GROUP_ROWS as u32;
const STEP_SHIFT: u32 = HOLDS_ROW.ilog2() + 1;
const LONGEST_STEP: u32 = u32::MAX >> STEP_SHIFT;

/// Encodes pairs of a record and the offset of a row that it holds.
pub(super) fn encode(mut pairs: Vec<(u32, u16)>) -> Vec<u32> {
    pairs.sort_unstable_by_key(|&(record, offset)| u64::from(record) << 16 | u64::from(offset));
    let mut entries = Vec::with_capacity(pairs.len());
    let mut last = 0;
    for (record, offset) in pairs {
        while record - last > LONGEST_STEP {
            entries.push(LONGEST_STEP << STEP_SHIFT);
            last += LONGEST_STEP;
        }
        entries.push((record - last) << STEP_SHIFT | HOLDS_ROW | u32::from(offset));
        last = record;
    }
    entries
}

/// The rows that one of some records holds.
pub(super) fn rows_in(entries: &[u32], records: &Bits) -> GroupSet {
    let mut rows = GroupFlags::CLEAR;
    let mut record = 0;
    for &entry in entries {
        record += entry >> STEP_SHIFT;
        let is_held = records.contains(record) & (entry & HOLDS_ROW != 0);
        rows.0[(entry % HOLDS_ROW) as usize] |= is_held;
    }
    rows.packed()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_step_reaches_its_record_and_marks_no_row_on_the_way() {
        let far = 3 * LONGEST_STEP + 9;
        let entries = encode(vec![(far, 8191), (0, 5), (far, 7), (far + 1, 6)]);
        let rows = |records: &[u32]| {
            let records = Bits::from_iter(records.iter().copied());
            Vec::from_iter(rows_in(&entries, &records).offsets())
        };
        assert_eq!(rows(&[LONGEST_STEP, far]), [7, 8191]);
        assert_eq!(rows(&[0, far + 1]), [5, 6]);
    }
}
