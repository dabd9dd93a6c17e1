//! The stored contexts: one file for the words, and one for each part of the rows.

use std::path::{Path, PathBuf};

use medphrase_learn::binned::transposed;
use medphrase_store::{Format, Parts, Result, Stored, Writer};
use medphrase_text::Dictionary;
use medphrase_vectors::{NeighbourCounts, WordVectors};

use crate::merge::Merged;
use crate::postings::{EXAMPLES, Postings};
use crate::row_groups::RowGroups;
use crate::slice;
use crate::summary::Summary;
use crate::usage::WordUsage;

/// The format of stored contexts.
pub const FORMAT: Format = Format {
    kind: *b"contexts",
    version: slice::VERSION,
};

pub(crate) fn parts_of_rows(path: &Path, row_groups: RowGroups) -> Parts {
    Parts::new(path, "rows", row_groups.parts())
}

pub(crate) fn put_row_group(writer: &Writer, group: usize, merged: &Merged) -> Result<()> {
    // The same count of many rows compresses far better than the counts of one.
    let rows = Vec::from_iter(merged.summaries.iter().map(bytemuck::bytes_of));
    let planes = transposed(&rows, size_of::<Summary>());
    writer.pack(&format!("{group}/summaries"), &planes)?;
    let lines = merged.descriptions.as_bytes();
    writer.pack(&format!("{group}/descriptions"), lines)?;
    writer.put(&format!("{group}/postings"), &merged.postings)?;
    writer.pack(&format!("{group}/examples"), &merged.examples)
}

/// What a [`Gathering`](crate::Gathering) stored. Each row group has every row of the index.
pub struct Contexts {
    words: Stored,
    parts: Vec<Stored>,
    row_groups: RowGroups,
}

impl Contexts {
    /// Opens the file of words at `path`, and the parts beside it.
    pub fn open(path: &Path) -> Result<Self> {
        let words = Stored::open(path, FORMAT)?;
        let row_groups = words.meta()?;
        let parts = parts_of_rows(path, row_groups);
        let parts = parts.paths().map(|path| Stored::open(&path, FORMAT));
        Ok(Self {
            words,
            parts: parts.collect::<Result<_>>()?,
            row_groups,
        })
    }

    /// Its files, with that of the words first.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let files = [&self.words].into_iter().chain(&self.parts);
        files.map(|file| file.path().to_owned())
    }

    /// The name of the file of words, by which a table beside it finds them all.
    pub fn file_name(&self) -> PathBuf {
        self.words.path().file_name().unwrap_or_default().into()
    }

    /// How its rows are divided.
    pub fn row_groups(&self) -> RowGroups {
        self.row_groups
    }

    /// How each word is used.
    pub fn usage(&self) -> Result<WordUsage> {
        WordUsage::read(&self.words)
    }

    /// The words around each of the commonest words.
    pub fn neighbours(&self) -> Result<NeighbourCounts> {
        NeighbourCounts::read(&self.words)
    }

    /// The vectors of those words.
    pub fn vectors(&self) -> Result<WordVectors> {
        WordVectors::read(&self.words)
    }

    fn part(&self, group: usize) -> &Stored {
        &self.parts[self.row_groups.part_of(group)]
    }

    /// The summary of each row of a row group.
    pub fn summaries(&self, group: usize) -> Result<Vec<Summary>> {
        let planes = self.part(group).unpack(&format!("{group}/summaries"))?;
        let rows = self.row_groups.rows(group).len();
        let bytes = transposed(&Vec::from_iter(planes.chunks(rows)), rows);
        Ok(bytemuck::pod_collect_to_vec(&bytes))
    }

    /// A line for each row, with its [`Description`](crate::Description) up to its form.
    pub fn descriptions(&self, group: usize) -> Result<Dictionary> {
        let lines = self
            .part(group)
            .unpack_text(&format!("{group}/descriptions"));
        lines.map(Dictionary::from_lines)
    }

    /// The records that hold each row.
    pub fn postings(&self, group: usize) -> Result<Postings> {
        let lists = self.part(group).array(&format!("{group}/postings"));
        lists.map(Postings::new)
    }

    /// For the rows at some positions of a row group, a few records that hold each, drawn by lot.
    pub fn examples(&self, group: usize, positions: &[usize]) -> Result<Vec<Vec<u32>>> {
        let places: Vec<[u32; EXAMPLES]> = self.part(group).unpack(&format!("{group}/examples"))?;
        let postings = self.postings(group)?;
        let lists = Vec::from_iter(postings.lists());
        let records = |&position: &usize| {
            let record = |place: &u32| lists[position].clone().nth(place.checked_sub(1)? as usize);
            places[position].iter().filter_map(record).collect()
        };
        Ok(positions.iter().map(records).collect())
    }
}
