//! The conditions on a row's records and on its size. Each narrows a set of rows.

use std::ops::RangeInclusive;

use medphrase_features::Table;
use medphrase_index::{Index, RowSlice};
use medphrase_store::{Bits, Result};

use crate::digest::{Digest, HEADING_ONE_IN};
use crate::records::Records;
use crate::row_set::{GroupFlags, GroupSet, RowSet, rows_of_group};

/// What the conditions read.
#[derive(Clone, Copy)]
pub struct Sieve<'a> {
    /// The rows' words and counts.
    pub index: &'a Index,
    /// Their postings, which are read only if there is no digest.
    pub table: &'a Table,
    /// The records' years and headings.
    pub records: &'a Records,
    /// The stored answers.
    pub digest: Option<Digest<'a>>,
}

impl Sieve<'_> {
    /// Keeps the rows that have so many words.
    pub fn keep_lengths(&self, rows: &mut RowSet, words: RangeInclusive<u64>) -> Result<()> {
        let [least, most] =
            [*words.start(), *words.end()].map(|bound| bound.try_into().unwrap_or(u32::MAX));
        self.keep_by_slices(rows, |slice, flags| {
            let spans = slice.starts.iter().zip(&slice.starts[1..]);
            for (flag, (start, end)) in flags.iter_mut().zip(spans) {
                *flag = (least <= end - start) & (end - start <= most);
            }
        })
    }

    /// Keeps the rows that have so many occurrences.
    pub fn keep_counts(&self, rows: &mut RowSet, occurrences: RangeInclusive<u64>) -> Result<()> {
        let (least, most) = occurrences.into_inner();
        self.keep_by_slices(rows, |slice, flags| {
            for (flag, count) in flags.iter_mut().zip(slice.occurrences()) {
                *flag = (least <= count as u64) & (count as u64 <= most);
            }
        })
    }

    fn keep_by_slices(
        &self,
        rows: &mut RowSet,
        set_flags: impl Fn(&RowSlice, &mut [bool]) + Sync,
    ) -> Result<()> {
        rows.narrow(|group, _| {
            let mut flags = GroupFlags::CLEAR;
            for slice in self.index.slices(rows_of_group(group)) {
                set_flags(&slice, flags.starting_at(slice.first_row));
            }
            Ok(flags.packed())
        })
    }

    /// Keeps the candidates that occur in a year of one of some spans. A record without a year has the year 0.
    pub fn keep_years(&self, rows: &mut RowSet, spans: &[RangeInclusive<u16>]) -> Result<()> {
        if let Some(digest) = self.digest {
            return rows.narrow(|group, _| digest.in_years(group, spans));
        }
        let dated = self
            .records
            .those(|record| spans.iter().any(|span| span.contains(&record.year)));
        self.keep_by_postings(rows, |records| {
            records.iter().any(|&record| dated.contains(record))
        })
    }

    /// Keeps the candidates that go with a heading.
    pub fn keep_heading(&self, rows: &mut RowSet, id: u32) -> Result<()> {
        let headed = self.records.with_heading(id);
        if let Some(digest) = self.digest {
            return rows.narrow(|group, _| digest.with_heading(group, id, &headed));
        }
        let indexed = self.records.those(|record| record.is_indexed());
        self.keep_by_postings(rows, |records| {
            let among = |some: &Bits| records.iter().filter(|&&one| some.contains(one)).count();
            let with = among(&headed);
            with > 0 && HEADING_ONE_IN * with >= among(&indexed)
        })
    }

    fn keep_by_postings(
        &self,
        rows: &mut RowSet,
        passes: impl Fn(&[u32]) -> bool + Sync,
    ) -> Result<()> {
        rows.narrow(|group, left| {
            let candidates = self.table.candidates(group)?;
            let postings = self.table.postings(group)?;
            let mut passing = GroupSet::EMPTY;
            let mut records = Vec::new();
            for (candidate, list) in candidates.iter().zip(postings.lists()) {
                if left.contains(candidate.row as usize) {
                    records.clear();
                    records.extend(list);
                    passing.insert_if(candidate.row as usize, passes(&records));
                }
            }
            Ok(passing)
        })
    }
}
