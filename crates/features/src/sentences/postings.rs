//! Logs which records hold each candidate during the pass, and encodes them as the table stores its postings.

use medphrase_candidates::{Scan, Sentence};
use medphrase_context::ROW_GROUP_SIZE;
use medphrase_store::{Budget, Result, Spill, SpillWriter, varint};

/// Gathers the postings during a scan.
pub(crate) struct PostingsLog {
    pairs: Spill,
    /// For each block, the number of its first record.
    first_records: Vec<u32>,
}

pub(crate) struct PostingsWriter<'a> {
    pairs: SpillWriter<'a>,
    first: u32,
}

#[inline]
fn pair(row: u32, record: u32) -> u64 {
    u64::from(row) << 32 | u64::from(record)
}

impl PostingsLog {
    pub fn new(scan: Scan, budget: Budget) -> Result<Self> {
        let row_groups = scan.index.rows().div_ceil(ROW_GROUP_SIZE) as usize;
        Ok(Self {
            pairs: Spill::new(row_groups, budget.divided_by(16))?,
            first_records: scan.first_records(),
        })
    }

    pub fn writer(&self, block: usize) -> PostingsWriter<'_> {
        PostingsWriter {
            pairs: self.pairs.writer(),
            first: self.first_records[block],
        }
    }

    /// For each candidate of a row group, encodes the length of its list in bytes, and then the
    /// gaps between its records.
    pub fn take(&self, number: usize, rows: impl Iterator<Item = u32>) -> Result<Vec<u8>> {
        let mut pairs = self.pairs.take::<u64>(number)?;
        pairs.sort_unstable();
        pairs.dedup();
        let mut pairs = pairs.into_iter().peekable();
        let mut bytes = Vec::new();
        let mut list = Vec::new();
        for row in rows {
            let mut last = u64::from(row) << 32;
            while let Some(pair) = pairs.next_if(|pair| pair >> 32 == u64::from(row)) {
                varint::put(&mut list, pair - std::mem::replace(&mut last, pair));
            }
            varint::put_bytes(&mut bytes, &list);
            list.clear();
        }
        Ok(bytes)
    }
}

impl PostingsWriter<'_> {
    /// `row` must be a candidate.
    #[inline]
    pub fn push(&mut self, row: u32, sentence: &Sentence) -> Result<()> {
        self.pairs.push(
            (row / ROW_GROUP_SIZE) as usize,
            &pair(row, self.first + sentence.position).to_le_bytes(),
        )
    }

    pub fn finish(self) -> Result<()> {
        self.pairs.finish()
    }
}
