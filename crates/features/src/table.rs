//! The stored table of evidence: a row for each candidate, kept in row groups, column by column.
//! The builder writes it, and the ranker, the list and the explanations read it.

use std::ops::Range;
use std::path::Path;

use medphrase_candidates::{Scan, Selection};
use medphrase_discretize::{Precision, Values};
use medphrase_store::{Array, Fingerprint, Format, Result, Stored, Writer};
use medphrase_text::Dictionary;
use medphrase_vectors::WordVectors;
use serde::{Deserialize, Serialize};

use crate::candidate::Candidate;
use crate::column::Column;
use crate::postings::{Postings, PostingsLog};
use crate::row_group::{EXAMPLES, Location, ROW_GROUP_SIZE, RowGroup};

/// The format of stored tables.
pub const TABLE_FORMAT: Format = Format {
    kind: *b"features",
    version: 1,
};

/// A sentence that holds a candidate.
#[derive(Clone, Debug)]
pub struct Example {
    /// The segment that holds it.
    pub segment: Fingerprint,
    /// The number of its block in the segment.
    pub block: usize,
    /// Its number in the block.
    pub sentence: u32,
    /// The candidate's tokens within it.
    pub tokens: Range<usize>,
}

#[derive(Serialize, Deserialize)]
struct Meta {
    columns: Vec<Column>,
    precision: Precision,
    #[serde(rename = "groups")]
    row_groups: usize,
    known: u64,
    unlabelled: u64,
    blocks: Vec<(Fingerprint, usize)>,
}

pub(crate) struct TableWriter {
    writer: Writer,
    meta: Meta,
}

impl TableWriter {
    pub fn create(
        path: &Path,
        columns: Vec<Column>,
        precision: Precision,
        scan: Scan,
        selection: &Selection,
    ) -> Result<Self> {
        let meta = Meta {
            columns,
            precision,
            row_groups: scan.index.rows().div_ceil(ROW_GROUP_SIZE) as usize,
            known: selection.known.len(),
            unlabelled: selection.candidates.len() - selection.known.len(),
            blocks: scan
                .blocks
                .iter()
                .map(|block| (block.segment().id(), block.number))
                .collect(),
        };
        Ok(Self {
            writer: Writer::create(path, TABLE_FORMAT)?,
            meta,
        })
    }

    pub fn row_groups(&self) -> usize {
        self.meta.row_groups
    }

    pub fn put(&self, number: usize, row_group: &RowGroup, postings: &PostingsLog) -> Result<()> {
        let values = Values::from_rows(
            &row_group.values,
            self.meta.columns.len(),
            self.meta.precision,
        );
        self.writer
            .put(&format!("{number}/candidates"), &row_group.candidates)?;
        self.writer.put(
            &format!("{number}/holders"),
            &postings.take(number, row_group)?,
        )?;
        self.writer
            .pack(&format!("{number}/values"), values.planes())?;
        self.writer.pack(
            &format!("{number}/descriptions"),
            row_group.descriptions.as_bytes(),
        )?;
        self.writer
            .pack(&format!("{number}/examples"), &row_group.examples)
    }

    pub fn put_vectors(&self, vectors: &WordVectors) -> Result<()> {
        vectors.write(&self.writer)
    }

    pub fn finish(self) -> Result<()> {
        self.writer.finish(&self.meta)
    }
}

/// A stored table of evidence.
pub struct Table {
    stored: Stored,
    meta: Meta,
}

impl Table {
    /// Opens a table.
    pub fn open(path: &Path) -> Result<Self> {
        let stored = Stored::open(path, TABLE_FORMAT)?;
        Ok(Self {
            meta: stored.meta()?,
            stored,
        })
    }

    /// Its columns.
    pub fn columns(&self) -> &[Column] {
        &self.meta.columns
    }

    /// The vectors of the corpus's words. Only a table that was made from contexts has them.
    pub fn word_vectors(&self) -> Result<WordVectors> {
        WordVectors::read(&self.stored)
    }

    /// How many row groups it has.
    pub fn row_groups(&self) -> usize {
        self.meta.row_groups
    }

    #[doc(hidden)]
    pub fn groups(&self) -> usize {
        self.row_groups()
    }

    /// The blocks of its corpus, each by its segment and its number there. Postings number records through them.
    pub(crate) fn blocks(&self) -> &[(Fingerprint, usize)] {
        &self.meta.blocks
    }

    /// How many candidates are known terms.
    pub fn known(&self) -> u64 {
        self.meta.known
    }

    /// How many are not.
    pub fn unlabelled(&self) -> u64 {
        self.meta.unlabelled
    }

    /// The candidates of a row group, in the order of the index.
    pub fn candidates(&self, row_group: usize) -> Result<Array<Candidate>> {
        self.stored.array(&format!("{row_group}/candidates"))
    }

    /// The records that hold the candidates of a row group, as far as their sentences were
    /// selected.
    pub fn postings(&self, row_group: usize) -> Result<Postings> {
        self.stored
            .array(&format!("{row_group}/holders"))
            .map(Postings)
    }

    #[doc(hidden)]
    pub fn holders(&self, row_group: usize) -> Result<Postings> {
        self.postings(row_group)
    }

    /// The row group of a row of the index and its position there, if it is a candidate.
    pub fn locate(&self, row: u32) -> Result<Option<(usize, usize)>> {
        let row_group = (row / ROW_GROUP_SIZE) as usize;
        let position = self
            .candidates(row_group)?
            .binary_search_by_key(&row, |candidate| candidate.row);
        Ok(position.ok().map(|position| (row_group, position)))
    }

    /// The values of a row group.
    pub fn values(&self, row_group: usize) -> Result<Values> {
        let planes = self.stored.unpack(&format!("{row_group}/values"))?;
        Ok(Values::from_planes(
            planes,
            self.columns().len(),
            self.meta.precision,
        ))
    }

    /// A line for each candidate of a row group: its phrase and, after tabs, any more of its
    /// [`Description`](crate::Description).
    pub fn descriptions(&self, row_group: usize) -> Result<Dictionary> {
        self.stored
            .unpack_text(&format!("{row_group}/descriptions"))
            .map(Dictionary::from_lines)
    }

    /// For the candidates at some positions of a row group, a few sentences that hold each.
    pub fn examples(&self, row_group: usize, positions: &[usize]) -> Result<Vec<Vec<Example>>> {
        let locations = self
            .stored
            .unpack::<[Location; EXAMPLES]>(&format!("{row_group}/examples"))?;
        let example = |location: &Location| {
            let (segment, block) = self.meta.blocks[location.block as usize];
            Example {
                segment,
                block,
                sentence: location.sentence,
                tokens: location.start as usize..location.end as usize,
            }
        };
        let examples = |&position: &usize| {
            locations[position]
                .iter()
                .filter(|location| location.end > 0)
                .map(example)
                .collect()
        };
        Ok(positions.iter().map(examples).collect())
    }
}
