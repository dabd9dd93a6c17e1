//! The live records' years and headings in one flat table. It lasts while the digest is made, which looks up a record
//! for each posting of the corpus, and so cannot afford to find its block and decode it each time.

use medphrase_store::{Budget, Result, Scratch};

/// How many low bits of an entry hold the year, and how many above those the number of headings.
const FIELD_BITS: u32 = 16;

/// The year and the distinct headings of each live record.
pub struct RecordTable {
    /// By record, where its facts begin.
    starts: Scratch<u64>,
    /// For each record an entry with its year and how many headings it has, and then those.
    facts: Scratch<u32>,
    filled: usize,
    headings: usize,
}

impl RecordTable {
    /// Makes room for so many records, and for as many uses of each heading as `counts` says.
    pub(crate) fn new(records: u32, counts: &[u32], budget: Budget) -> Result<Self> {
        let uses: usize = counts.iter().map(|&count| count as usize).sum();
        Ok(Self {
            starts: Scratch::zeroed(records as usize, budget.divided_by(4))?,
            facts: Scratch::zeroed(records as usize + uses, budget.divided_by(2))?,
            filled: 0,
            headings: counts.len(),
        })
    }

    /// Adds a record. They may come in any order.
    pub(crate) fn add(&mut self, record: u32, year: u16, headings: impl Iterator<Item = u32>) {
        let mut headings = Vec::from_iter(headings);
        headings.sort_unstable();
        headings.dedup();
        headings.truncate(u16::MAX.into());
        self.starts[record as usize] = self.filled as u64;
        let place = &mut self.facts[self.filled..=self.filled + headings.len()];
        place[0] = (headings.len() as u32) << FIELD_BITS | u32::from(year);
        place[1..].copy_from_slice(&headings);
        self.filled += place.len();
    }

    /// How many distinct headings there are.
    pub(crate) fn headings(&self) -> usize {
        self.headings
    }

    /// A function that gives a record's year and headings.
    pub(crate) fn reader<'a>(&'a self) -> impl Fn(u32) -> (u16, &'a [u32]) {
        let starts: &[u64] = &self.starts;
        let facts: &[u32] = &self.facts;
        move |record| {
            let start = starts[record as usize] as usize;
            let headings = (facts[start] >> FIELD_BITS) as usize;
            (facts[start] as u16, &facts[start + 1..][..headings])
        }
    }
}
