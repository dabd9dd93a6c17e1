//! The live records' years and headings in one flat table. It lasts while the digest is made, which looks up a record
//! for each posting of the corpus, and so cannot afford to find its block and decode it each time.

use bytemuck::{Pod, Zeroable};
use medphrase_store::{Budget, Result, Scratch, prefetch};

/// All that most look-ups need of a record, in one read.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct RecordEntry {
    pub year: u16,
    /// The place of its list of headings, in 48 bits, or 0 if it has none.
    place_high: u16,
    place_low: u32,
}

impl RecordEntry {
    #[inline]
    fn place(self) -> usize {
        (u64::from(self.place_high) << u32::BITS | u64::from(self.place_low)) as usize
    }

    #[inline]
    pub fn has_headings(self) -> bool {
        self.place() > 0
    }
}

/// The year and the distinct headings of each live record.
pub struct RecordTable {
    entries: Scratch<RecordEntry>,
    /// Lists of headings, each after its length. The first is empty.
    lists: Scratch<u32>,
    filled: usize,
    headings: usize,
}

impl RecordTable {
    /// Makes room for so many records, and for as many uses of each heading as `counts` says.
    pub(crate) fn new(records: u32, counts: &[u32], budget: Budget) -> Result<Self> {
        let uses: usize = counts.iter().map(|&count| count as usize).sum();
        Ok(Self {
            entries: Scratch::zeroed(records as usize, budget.divided_by(4))?,
            lists: Scratch::zeroed(1 + records as usize + uses, budget.divided_by(2))?,
            filled: 1,
            headings: counts.len(),
        })
    }

    /// Adds a record. They may come in any order.
    pub(crate) fn add(&mut self, record: u32, year: u16, headings: impl Iterator<Item = u32>) {
        let mut headings = Vec::from_iter(headings);
        headings.sort_unstable();
        headings.dedup();
        let place = if headings.is_empty() {
            0
        } else {
            self.filled as u64
        };
        self.entries[record as usize] = RecordEntry {
            year,
            place_high: (place >> u32::BITS) as u16,
            place_low: place as u32,
        };
        let list = &mut self.lists[self.filled..=self.filled + headings.len()];
        list[0] = headings.len() as u32;
        list[1..].copy_from_slice(&headings);
        self.filled += list.len();
    }

    /// How many distinct headings there are.
    pub(crate) fn headings(&self) -> usize {
        self.headings
    }

    /// By record.
    pub(crate) fn entries(&self) -> &[RecordEntry] {
        &self.entries
    }

    /// Calls `visit` with each heading of some records.
    #[inline]
    pub(crate) fn for_each_heading(&self, entries: &[RecordEntry], mut visit: impl FnMut(u32)) {
        const AHEAD: usize = 16;
        let lists: &[u32] = &self.lists;
        let fetch = |entry: &RecordEntry| prefetch(&lists[entry.place()]);
        entries.iter().take(AHEAD).for_each(fetch);
        for (at, entry) in entries.iter().enumerate() {
            entries.get(at + AHEAD).inspect(|later| fetch(later));
            let place = entry.place();
            let list = &lists[place + 1..][..lists[place] as usize];
            list.iter().for_each(|&heading| visit(heading));
        }
    }
}
