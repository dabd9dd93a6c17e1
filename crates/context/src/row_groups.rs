//! How the rows of an index are divided: into row groups, which are read as one, and those into parts, which are
//! made and stored as one. The contexts, the table of evidence and the ranking all divide them so.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// How many rows of the index each row group spans.
pub const ROW_GROUP_SIZE: u32 = 8192;

/// Enough parts to keep a cluster busy, and to make each a small loss.
const USUAL_PARTS: usize = 64;
/// A smaller part is not worth a file. A larger would take minutes.
const GROUPS_A_PART: [usize; 2] = [4, 128];

/// The division of so many rows.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RowGroups {
    rows: u32,
    groups_a_part: usize,
}

impl RowGroups {
    /// Divides the rows of an index.
    pub fn of(rows: u32) -> Self {
        let [fewest, most] = GROUPS_A_PART;
        let groups = rows.div_ceil(ROW_GROUP_SIZE) as usize;
        Self {
            rows,
            groups_a_part: groups.div_ceil(USUAL_PARTS).clamp(fewest, most),
        }
    }

    /// How many row groups there are.
    pub fn count(self) -> usize {
        self.rows.div_ceil(ROW_GROUP_SIZE) as usize
    }

    /// The rows of one row group.
    pub fn rows(self, group: usize) -> Range<u32> {
        let first = group as u32 * ROW_GROUP_SIZE;
        first..self.rows.min(first + ROW_GROUP_SIZE)
    }

    /// How many parts there are.
    pub fn parts(self) -> usize {
        self.count().div_ceil(self.groups_a_part)
    }

    /// The row groups of one part.
    pub fn in_part(self, part: usize) -> Range<usize> {
        part * self.groups_a_part..self.count().min((part + 1) * self.groups_a_part)
    }

    /// The part that has a row group.
    pub fn part_of(self, group: usize) -> usize {
        group / self.groups_a_part
    }

    /// How many rows some parts have.
    pub fn rows_in(self, parts: &[usize]) -> u64 {
        let groups = parts.iter().flat_map(|&part| self.in_part(part));
        groups.map(|group| self.rows(group).len() as u64).sum()
    }
}
