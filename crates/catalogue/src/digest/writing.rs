//! Makes the digest in one pass over the postings, a row group at a time.

use medphrase_features::{Candidate, Table};
use medphrase_store::{Result, Writer, prefetch};
use rayon::prelude::*;

use super::keyed_sets::KeyedSets;
use super::rare_rows;
use super::term_years::TermYears;
use crate::record_table::RecordTable;
use crate::row_set::GROUP_ROWS;

/// A phrase goes with a heading that one in this many of its indexed records has.
pub const HEADING_ONE_IN: usize = 5;

const ROWS_AHEAD: usize = 4;
const RECORDS_AHEAD: usize = 8;

type AreTerms<'a> = dyn Fn(usize, &[Candidate]) -> Result<Vec<bool>> + Sync + 'a;

/// What the digest is made from.
#[derive(Clone, Copy)]
pub struct DigestInputs<'a> {
    /// The candidates and their postings.
    pub table: &'a Table,
    /// The records that those name.
    pub records: &'a RecordTable,
    /// Says which candidates of a row group are terms, whose trends may be asked for.
    pub are_terms: &'a AreTerms<'a>,
}

/// Counts of small numbers, which are taken out in a time that depends only on how many were seen.
struct Counter {
    counts: Vec<u32>,
    seen: Vec<u32>,
}

impl Counter {
    fn below(limit: usize) -> Self {
        Self {
            counts: vec![0; limit],
            seen: Vec::new(),
        }
    }

    #[inline]
    fn add(&mut self, number: u32) {
        let count = &mut self.counts[number as usize];
        if *count == 0 {
            self.seen.push(number);
        }
        *count += 1;
    }

    /// Each number with its count. Once they are all read, the counter is empty.
    fn drain(&mut self) -> impl Iterator<Item = (u32, u32)> {
        let counts = &mut self.counts;
        let seen = self.seen.drain(..);
        seen.map(|number| (number, std::mem::take(&mut counts[number as usize])))
    }
}

/// Adds the digest's sections to a catalogue.
pub fn write_digest(writer: &Writer, inputs: DigestInputs) -> Result<()> {
    (0..inputs.table.row_groups())
        .into_par_iter()
        .try_for_each(|group| write_group(writer, inputs, group))
}

fn write_group(writer: &Writer, inputs: DigestInputs, group: usize) -> Result<()> {
    let candidates = inputs.table.candidates(group)?;
    let postings = inputs.table.postings(group)?;
    let are_terms = (inputs.are_terms)(group, &candidates)?;
    let entries = inputs.records.entries();
    let mut years = Counter::below(1 << u16::BITS);
    let mut headings = Counter::below(inputs.records.headings());
    let mut by_year = Vec::<Vec<u16>>::new();
    let mut by_heading = Vec::new();
    let mut rare = Vec::new();
    let mut terms = TermYears::default();
    let mut records = Vec::new();
    let mut found = Vec::new();
    let mut year_counts = Vec::new();
    // Most rows have a few records, which are asked for some rows early.
    let mut ahead = postings.lists().skip(ROWS_AHEAD);
    for ((candidate, list), is_term) in candidates.iter().zip(postings.lists()).zip(are_terms) {
        let offset = (candidate.row as usize % GROUP_ROWS) as u16;
        for record in ahead.next().into_iter().flatten().take(RECORDS_AHEAD) {
            prefetch(&entries[record as usize]);
        }
        // In a loop of their own, the processor can fetch many records at once.
        records.clear();
        records.extend(list);
        found.clear();
        found.extend(records.iter().map(|&record| entries[record as usize]));
        found.iter().for_each(|entry| years.add(entry.year.into()));
        let indexed = found.iter().filter(|entry| entry.has_headings()).count();

        year_counts.clear();
        year_counts.extend(years.drain().map(|(year, count)| (year as u16, count)));
        for &(year, _) in &year_counts {
            if by_year.len() <= year.into() {
                by_year.resize(usize::from(year) + 1, Vec::new());
            }
            by_year[usize::from(year)].push(offset);
        }
        if is_term {
            terms.push(candidate.row, year_counts.iter().copied());
        }

        if indexed <= HEADING_ONE_IN {
            let own = records
                .iter()
                .zip(&found)
                .filter(|(_, entry)| entry.has_headings());
            rare.extend(own.map(|(&record, _)| (record, offset)));
            continue;
        }
        inputs
            .records
            .for_each_heading(&found, |heading| headings.add(heading));
        let common = headings
            .drain()
            .filter(|&(_, count)| HEADING_ONE_IN * count as usize >= indexed);
        by_heading.extend(common.map(|(heading, _)| (heading, offset)));
    }

    let mut year_sets = KeyedSets::default();
    for (year, offsets) in (0..).zip(by_year).filter(|(_, rows)| !rows.is_empty()) {
        year_sets.push(year, offsets.into_iter());
    }
    let mut heading_sets = KeyedSets::default();
    by_heading.sort_by_key(|&(heading, _)| heading);
    for same in by_heading.chunk_by(|a, b| a.0 == b.0) {
        heading_sets.push(same[0].0, same.iter().map(|&(_, offset)| offset));
    }
    year_sets.write(writer, &format!("{group}/year"))?;
    heading_sets.write(writer, &format!("{group}/heading"))?;
    writer.put(&format!("{group}/rare rows"), &rare_rows::encode(rare))?;
    writer.put(&format!("{group}/term years"), &terms.0)
}
