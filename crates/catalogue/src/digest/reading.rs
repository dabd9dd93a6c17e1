//! Answers questions on one row group from the stored digest.

use std::ops::RangeInclusive;

use medphrase_store::{Bits, Result, Stored};

use super::keyed_sets::add_sets;
use super::{rare_rows, term_years};
use crate::row_set::GroupSet;

/// The digest in a catalogue that has one.
#[derive(Clone, Copy)]
pub struct Digest<'a>(pub &'a Stored);

impl Digest<'_> {
    /// The rows that occur in a year of one of some spans.
    pub(crate) fn in_years(&self, group: usize, spans: &[RangeInclusive<u16>]) -> Result<GroupSet> {
        let mut rows = GroupSet::EMPTY;
        for span in spans {
            let years = u32::from(*span.start())..=u32::from(*span.end());
            add_sets(self.0, &format!("{group}/year"), years, &mut rows)?;
        }
        Ok(rows)
    }

    /// The rows that go with a heading, which the `headed` records have.
    pub(crate) fn with_heading(&self, group: usize, id: u32, headed: &Bits) -> Result<GroupSet> {
        let rare = self.0.array(&format!("{group}/rare rows"))?;
        let mut rows = rare_rows::rows_in(&rare, headed);
        add_sets(self.0, &format!("{group}/heading"), id..=id, &mut rows)?;
        Ok(rows)
    }

    /// The row of each term of a row group, with how many of its records are before a year and how many since.
    pub fn terms_parted_at(&self, group: usize, since: u16) -> Result<Vec<(u32, [u64; 2])>> {
        let terms = self.0.array(&format!("{group}/term years"))?;
        Ok(term_years::parted_at(&terms, since))
    }

    /// Reads the sections of a row group, so that no later question waits for their pages and checksums.
    pub fn warm_up(&self, group: usize) -> Result<()> {
        self.in_years(group, &[0..=0])?;
        self.with_heading(group, 0, &Bits::default())?;
        self.terms_parted_at(group, 0).map(drop)
    }
}
