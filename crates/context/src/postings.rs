//! Postings: for each row, the records that hold it. The merge collects them, and the list's filters read them.
//!
//! Records are numbered through the blocks of the corpus, live or not. A row's list is stored as its length in bytes,
//! and then the gaps between its records.

use medphrase_candidates::{Scan, mix};
use medphrase_store::{Array, Budget, Result, Scratch, varint};

/// How many records are chosen for each row, to quote from.
pub const EXAMPLES: usize = 3;

/// Each record's lot, which is a hash of its text, above its year.
pub(crate) struct RecordFacts(Scratch<u64>);

impl RecordFacts {
    pub fn new(scan: Scan, budget: Budget) -> Result<Self> {
        let records = scan
            .blocks
            .iter()
            .map(|block| block.summary.records as usize);
        let mut facts = Scratch::zeroed(records.sum(), budget)?;
        let mut slots = facts.iter_mut();
        for block in scan.blocks {
            let infos = block.segment().record_infos(block.number)?;
            for (info, slot) in infos.iter().zip(&mut slots) {
                *slot = mix(info.hash ^ scan.seed) << u16::BITS | u64::from(info.year);
            }
        }
        Ok(Self(facts))
    }
}

/// The records of one row, while they are collected in rising order.
#[derive(Clone, Default)]
pub(crate) struct RowPostings {
    gaps: Vec<u8>,
    count: u32,
    last: u32,
    /// The first and the last year, which are 0 until a record has one.
    years: [u16; 2],
    /// The highest lots, best first.
    lots: [u64; EXAMPLES],
    /// The places in the list, from 1, of the records with those lots. A place that no record has taken is 0.
    pub examples: [u32; EXAMPLES],
}

impl RowPostings {
    #[inline]
    pub fn push(&mut self, record: u32, facts: &[u64]) {
        if record == self.last && self.count > 0 {
            return;
        }
        varint::put(&mut self.gaps, (record - self.last).into());
        self.last = record;
        self.count += 1;

        let lot = facts[record as usize];
        let year = lot as u16;
        if year > 0 {
            let [first, last] = self.years;
            self.years = [
                if first == 0 { year } else { first.min(year) },
                last.max(year),
            ];
        }
        if lot >= self.lots[EXAMPLES - 1] {
            let at = self.lots[..EXAMPLES - 1].partition_point(|&higher| higher > lot);
            self.lots.copy_within(at..EXAMPLES - 1, at + 1);
            self.examples.copy_within(at..EXAMPLES - 1, at + 1);
            self.lots[at] = lot;
            self.examples[at] = self.count;
        }
    }

    pub fn years(&self) -> Option<[u16; 2]> {
        Some(self.years).filter(|&[first, _]| first > 0)
    }

    pub fn append_to(&self, lists: &mut Vec<u8>) {
        varint::put_bytes(lists, &self.gaps);
    }
}

impl std::ops::Deref for RecordFacts {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        &self.0
    }
}

/// The stored postings of some rows of one row group.
pub struct Postings {
    lists: Array<u8>,
    /// For each stored list, whether it is shown. All are if this is empty.
    shown: Vec<bool>,
}

impl Postings {
    /// Takes stored lists.
    pub fn new(lists: Array<u8>) -> Self {
        Self {
            lists,
            shown: Vec::new(),
        }
    }

    /// Shows only those lists for which `shown` is true.
    pub fn only(self, shown: Vec<bool>) -> Self {
        Self { shown, ..self }
    }

    /// For each row, the numbers of the records that hold it, in rising order.
    pub fn lists(&self) -> impl Iterator<Item = impl Iterator<Item = u32> + Clone> {
        let mut rest: &[u8] = &self.lists;
        let mut shown = self.shown.iter();
        std::iter::from_fn(move || (!rest.is_empty()).then(|| varint::take_bytes(&mut rest)))
            .filter(move |_| shown.next() != Some(&false))
            .map(|mut list| {
                let gaps = std::iter::from_fn(move || {
                    (!list.is_empty()).then(|| varint::take(&mut list) as u32)
                });
                gaps.scan(0, |record, gap| {
                    *record += gap;
                    Some(*record)
                })
            })
    }
}
