//! What the pass finds in one block, as it is stored until the rows are linked. For each sampled record, that is its
//! most telling words, its known names and its headings.

use medphrase_store::{Array, Format, Result, Stored, Writer};

pub(super) const SLICE_FORMAT: Format = Format {
    kind: *b"usages  ",
    version: 1,
};

/// A record is three counts, and then that many words, usages and concepts.
const COUNTS: usize = 3;

#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    /// Ids in the index.
    pub words: &'a [u32],
    /// The known usages that it mentions.
    pub usages: &'a [u32],
    /// The concepts that indexers gave it, as headings or chemicals.
    pub headings: &'a [u32],
}

impl<'a> Record<'a> {
    /// Appends it to the records of a block, and returns where it starts there.
    pub(super) fn append_to(self, block: &mut Vec<u32>) -> u32 {
        let start = block.len() as u32;
        let lists = [self.words, self.usages, self.headings];
        block.extend(lists.map(|list| list.len() as u32));
        lists.iter().for_each(|list| block.extend_from_slice(list));
        start
    }

    pub(super) fn at(block: &'a [u32], start: u32) -> Self {
        let (counts, mut rest) = block[start as usize..].split_at(COUNTS);
        let [words, usages, headings] =
            std::array::from_fn(|list| rest.split_off(..counts[list] as usize).unwrap_or_default());
        Self {
            words,
            usages,
            headings,
        }
    }
}

/// The findings of one block, apart from its records.
#[derive(Default)]
pub(super) struct Findings {
    /// A usage, and the start of a record that its sample takes.
    pub samples: Vec<[u32; 2]>,
    /// A usage, a partner and the cue that ties them in one record.
    pub cues: Vec<[u32; 3]>,
    /// A concept for each record that is indexed with it. The number after the last stands for any.
    pub headings: Vec<u32>,
}

impl Findings {
    pub fn write(&self, records: &[u32], block: usize, writer: &Writer) -> Result<()> {
        writer.put(&format!("{block}/records"), records)?;
        writer.pack(&format!("{block}/samples"), &self.samples)?;
        writer.pack(&format!("{block}/cues"), &self.cues)?;
        writer.pack(&format!("{block}/headings"), &self.headings)
    }

    /// Beside them come the block's records, in place.
    pub fn read(slice: &Stored, block: usize) -> Result<(Self, Array<u32>)> {
        let findings = Self {
            samples: slice.unpack(&format!("{block}/samples"))?,
            cues: slice.unpack(&format!("{block}/cues"))?,
            headings: slice.unpack(&format!("{block}/headings"))?,
        };
        Ok((findings, slice.array(&format!("{block}/records"))?))
    }
}
