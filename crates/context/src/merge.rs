//! Sums up one row group: it reads the group's piece of every slice, and gives each row its summary, its description
//! and its postings.

use medphrase_candidates::Scan;
use medphrase_store::Result;
use medphrase_text::Dictionary;

use crate::describe::describe;
use crate::description::{Description, Form};
use crate::occurrence::Occurrence;
use crate::postings::{EXAMPLES, RecordFacts, RowPostings};
use crate::row_groups::RowGroups;
use crate::slice::{Event, Slice, events};
use crate::summary::Summary;
use crate::usage::WordUsage;

/// What the rows are summed up from.
pub(crate) struct Merge<'a> {
    pub scan: Scan<'a>,
    pub row_groups: RowGroups,
    /// In the order of the corpus.
    pub slices: &'a [Slice],
    pub usage: &'a WordUsage,
    pub facts: &'a RecordFacts,
}

/// The rows of one row group, ready to be stored.
#[derive(Default)]
pub(crate) struct Merged {
    pub summaries: Vec<Summary>,
    /// A line for each row.
    pub descriptions: String,
    pub postings: Vec<u8>,
    pub examples: Vec<[u32; EXAMPLES]>,
}

/// What the events of one row come to.
#[derive(Clone, Default)]
struct RowEvents<'a> {
    postings: RowPostings,
    keywords: u32,
    sample: Vec<Occurrence<'a>>,
    /// The priority of the occurrences in `sample`, while those are reserves.
    reserve: Option<u32>,
}

impl<'a> RowEvents<'a> {
    #[inline]
    fn add(&mut self, event: Event<'a>, facts: &[u64]) {
        match event {
            Event::Keyword => self.keywords += 1,
            Event::Posting(record) => self.postings.push(record, facts),
            Event::Sampled(mut occurrence) => {
                occurrence.year = facts[occurrence.record as usize] as u16;
                self.postings.push(occurrence.record, facts);
                if self.reserve.take().is_some() {
                    self.sample.clear();
                }
                self.sample.push(occurrence);
            }
            // Which reserves were written depends on the threads, but the best always is. No other may count.
            Event::Reserve(mut occurrence, priority) => {
                occurrence.year = facts[occurrence.record as usize] as u16;
                self.postings.push(occurrence.record, facts);
                if self.sample.is_empty() || self.reserve.is_some_and(|best| best < priority) {
                    self.sample.clear();
                    self.reserve = Some(priority);
                }
                if self.reserve == Some(priority) {
                    self.sample.push(occurrence);
                }
            }
        }
    }
}

impl Merge<'_> {
    pub fn row_group(&self, group: usize) -> Result<Merged> {
        let index = self.scan.index;
        let rows = self.row_groups.rows(group);
        let mut plurals = Dictionary::default();
        let mut all = Vec::with_capacity(rows.len());
        for row in rows.clone() {
            plurals.push(&(index.key(row) + "s"));
            all.push(RowEvents {
                sample: Vec::with_capacity(usual_sample(index.row(row).tally.occurrences)),
                ..RowEvents::default()
            });
        }
        let pieces = self.slices.iter();
        let pieces: Vec<Vec<u8>> = pieces
            .map(|slice| slice.piece(self.row_groups, group))
            .collect::<Result<_>>()?;
        let facts: &[u64] = self.facts;
        let plurals = Vec::from_iter(plurals.iter().map(str::as_bytes));
        for piece in &pieces {
            for (position, event) in events(piece, |at| plurals[at]) {
                all[position].add(event, facts);
            }
        }

        let mut merged = Merged::default();
        let mut hashes = Vec::new();
        for (row, found) in rows.zip(all) {
            let summary = Summary::of(&found.sample, found.keywords, &mut hashes);
            merged.summaries.push(summary);
            self.describe(row, &found)
                .write_line(&mut merged.descriptions);
            found.postings.append_to(&mut merged.postings);
            merged.examples.push(found.postings.examples);
        }
        Ok(merged)
    }

    fn describe(&self, row: u32, found: &RowEvents) -> Description {
        let Scan { index, rule, .. } = self.scan;
        let word_id = |word: &str| index.word_id(&rule.key_of_word(word));
        let mut description = describe(self.usage, &found.sample, word_id);
        description.years = found.postings.years();
        if index.row(row).words.len() == 1 {
            description.form = Form::Word;
        }
        description
    }
}

/// Room for the sample of most rows, so that it is allocated once.
fn usual_sample(occurrences: i64) -> usize {
    const MOST_RESERVED: i64 = 64;
    occurrences.min(MOST_RESERVED) as usize
}
