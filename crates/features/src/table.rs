//! The stored table of evidence: a row for each candidate, kept in row groups, column by column. The ranker, the list
//! and the explanations read it.
//!
//! A table of the default profile has its row groups in parts beside its own file, and leaves the descriptions and
//! postings in the contexts. One of the paper's profile, or of the first release, has everything in one file.

use std::ops::Range;
use std::path::{Path, PathBuf};

use medphrase_candidates::{Scan, Selection};
use medphrase_context::{Contexts, Description, EXAMPLES, Postings, ROW_GROUP_SIZE, RowGroups};
use medphrase_discretize::{Precision, Values};
use medphrase_store::{Array, Fingerprint, Format, Parts, Result, Stored};
use medphrase_text::Dictionary;
use medphrase_vectors::WordVectors;
use serde::{Deserialize, Serialize};

use crate::candidate::Candidate;
use crate::column::Column;
use crate::location::Location;
use crate::screen::Screen;

/// The format of stored tables.
pub const TABLE_FORMAT: Format = Format {
    kind: *b"features",
    version: 1,
};

/// The section that holds the screen.
pub(crate) const SCREEN: &str = "screen";

/// A sentence that holds a candidate.
#[derive(Clone, Debug)]
pub(crate) struct Example {
    /// Its block, by its place in the corpus.
    pub block: usize,
    /// Its number in the block.
    pub sentence: u32,
    /// The candidate's tokens within it.
    pub tokens: Range<usize>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Meta {
    columns: Vec<Column>,
    precision: Precision,
    #[serde(rename = "groups")]
    row_groups: usize,
    known: u64,
    unlabelled: u64,
    blocks: Vec<(Fingerprint, usize)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub division: Option<Division>,
}

/// What only a table in parts says of itself.
#[derive(Serialize, Deserialize)]
pub(crate) struct Division {
    /// The name of the contexts' file, beside the table's.
    pub contexts: PathBuf,
    /// So many of the first columns are cheap.
    pub cheap_columns: usize,
    /// How many candidates are not shortlisted.
    pub ruled_out: u64,
}

impl Meta {
    pub fn new(
        columns: Vec<Column>,
        precision: Precision,
        scan: Scan,
        selection: &Selection,
    ) -> Self {
        let blocks = scan.blocks.iter();
        Self {
            columns,
            precision,
            row_groups: RowGroups::of(scan.index.rows()).count(),
            known: selection.known.len(),
            unlabelled: selection.candidates.len() - selection.known.len(),
            blocks: blocks
                .map(|block| (block.segment().id(), block.number))
                .collect(),
            division: None,
        }
    }
}

pub(crate) fn parts_of_rows(path: &Path, row_groups: RowGroups) -> Parts {
    Parts::new(path, "rows", row_groups.parts())
}

/// A stored table of evidence.
pub struct Table {
    stored: Stored,
    meta: Meta,
    parts: Vec<Stored>,
    contexts: Option<Contexts>,
}

/// A row's position among all the rows of the index in its row group.
fn offset(candidate: &Candidate) -> usize {
    (candidate.row % ROW_GROUP_SIZE) as usize
}

impl Table {
    /// Opens a table.
    pub fn open(path: &Path) -> Result<Self> {
        let stored = Stored::open(path, TABLE_FORMAT)?;
        let meta: Meta = stored.meta()?;
        let mut table = Self {
            stored,
            meta,
            parts: Vec::new(),
            contexts: None,
        };
        if let Some(division) = &table.meta.division {
            let contexts = Contexts::open(&path.with_file_name(&division.contexts))?;
            for part in parts_of_rows(path, contexts.row_groups()).paths() {
                table.parts.push(Stored::open(&part, TABLE_FORMAT)?);
            }
            table.contexts = Some(contexts);
        }
        Ok(table)
    }

    /// All the files that it needs, with its own first.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let own = [&self.stored].into_iter().chain(&self.parts);
        own.map(|file| file.path().to_owned())
            .chain(self.contexts.iter().flat_map(Contexts::paths))
    }

    /// The file that has a row group.
    fn file_of(&self, row_group: usize) -> &Stored {
        match &self.contexts {
            Some(contexts) => &self.parts[contexts.row_groups().part_of(row_group)],
            None => &self.stored,
        }
    }

    /// Its columns.
    pub fn columns(&self) -> &[Column] {
        &self.meta.columns
    }

    /// So many of the first columns have a value in every row. The others have one only in the shortlisted rows.
    pub fn cheap_columns(&self) -> usize {
        let division = self.meta.division.as_ref();
        division.map_or(self.columns().len(), |division| division.cheap_columns)
    }

    /// The model that ruled rows out, if there was one.
    pub fn screen(&self) -> Result<Option<Screen>> {
        match self.meta.division {
            Some(_) => self.stored.unpack_json(SCREEN),
            None => Ok(None),
        }
    }

    /// The vectors of the corpus's words. Only a table of the default profile has them.
    pub fn word_vectors(&self) -> Result<WordVectors> {
        match &self.contexts {
            Some(contexts) => contexts.vectors(),
            None => WordVectors::read(&self.stored),
        }
    }

    /// How many row groups it has.
    pub fn row_groups(&self) -> usize {
        self.meta.row_groups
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

    /// How many candidates, known or not, the screen ruled out.
    pub fn ruled_out(&self) -> u64 {
        let division = self.meta.division.as_ref();
        division.map_or(0, |division| division.ruled_out)
    }

    /// The candidates of a row group, in the order of the index.
    pub fn candidates(&self, row_group: usize) -> Result<Array<Candidate>> {
        self.file_of(row_group)
            .array(&format!("{row_group}/candidates"))
    }

    /// The records that hold each candidate of a row group. Under the paper's profile, only the sentences that were
    /// selected count.
    pub fn postings(&self, row_group: usize) -> Result<Postings> {
        let Some(contexts) = &self.contexts else {
            let lists = self.stored.array(&format!("{row_group}/holders"));
            return lists.map(Postings::new);
        };
        let postings = contexts.postings(row_group)?;
        let candidates = self.candidates(row_group)?;
        let rows = contexts.row_groups().rows(row_group).len();
        if candidates.len() == rows {
            return Ok(postings);
        }
        let mut shown = vec![false; rows];
        candidates.iter().for_each(|row| shown[offset(row)] = true);
        Ok(postings.only(shown))
    }

    /// The row group of a row of the index and its position there, if it is a candidate.
    pub fn locate(&self, row: u32) -> Result<Option<(usize, usize)>> {
        let row_group = (row / ROW_GROUP_SIZE) as usize;
        let position = self
            .candidates(row_group)?
            .binary_search_by_key(&row, |candidate| candidate.row);
        Ok(position.ok().map(|position| (row_group, position)))
    }

    fn unpack_values(&self, row_group: usize, section: &str, width: usize) -> Result<Values> {
        let planes = self
            .file_of(row_group)
            .unpack(&format!("{row_group}/{section}"))?;
        Ok(Values::from_planes(planes, width, self.meta.precision))
    }

    /// The values of the shortlisted candidates of a row group.
    pub fn shortlisted_values(&self, row_group: usize) -> Result<Values> {
        self.unpack_values(row_group, "values", self.columns().len())
    }

    /// The values of all candidates of a row group. The dear columns of one that was ruled out are not numbers.
    pub fn values(&self, row_group: usize) -> Result<Values> {
        let shortlisted = self.shortlisted_values(row_group)?;
        let candidates = self.candidates(row_group)?;
        if shortlisted.rows() == candidates.len() {
            return Ok(shortlisted);
        }
        let ruled_out = self.unpack_values(row_group, "cheap values", self.cheap_columns())?;
        let are_shortlisted = Vec::from_iter(candidates.iter().map(Candidate::is_shortlisted));
        Ok(shortlisted.interleaved(&ruled_out, &are_shortlisted, self.columns().len()))
    }

    /// A line for each candidate of a row group: its phrase and, after tabs, any more of its [`Description`].
    pub fn descriptions(&self, row_group: usize) -> Result<Dictionary> {
        let Some(contexts) = &self.contexts else {
            let lines = self
                .stored
                .unpack_text(&format!("{row_group}/descriptions"));
            return lines.map(Dictionary::from_lines);
        };
        let of_rows = contexts.descriptions(row_group)?;
        let mut lines = String::with_capacity(2 * of_rows.lines().len());
        for candidate in self.candidates(row_group)?.iter() {
            let last_cell = Description::respelling_cell(candidate.respells_known());
            lines.extend([of_rows.get(offset(candidate) as u32), last_cell, "\n"]);
        }
        Ok(Dictionary::from_lines(lines))
    }

    /// For the candidates at some positions of a row group, the sentences that are stored as their examples, and the
    /// records in which to look for more.
    pub(crate) fn examples(
        &self,
        row_group: usize,
        positions: &[usize],
    ) -> Result<Vec<(Vec<Example>, Vec<u32>)>> {
        if let Some(contexts) = &self.contexts {
            let candidates = self.candidates(row_group)?;
            let offsets = Vec::from_iter(positions.iter().map(|&at| offset(&candidates[at])));
            let records = contexts.examples(row_group, &offsets)?.into_iter();
            return Ok(records.map(|records| (Vec::new(), records)).collect());
        }
        let locations: Vec<[Location; EXAMPLES]> =
            self.stored.unpack(&format!("{row_group}/examples"))?;
        let postings = self.postings(row_group)?;
        let lists = Vec::from_iter(postings.lists());
        let example = |location: &Location| Example {
            block: location.block as usize,
            sentence: location.sentence,
            tokens: location.start as usize..location.end as usize,
        };
        let of_row = |&position: &usize| {
            let stored = locations[position]
                .iter()
                .filter(|location| location.end > 0);
            // Even if some of these are the records of its examples, enough others remain.
            let records = lists.get(position).cloned().into_iter().flatten();
            (
                stored.map(example).collect(),
                records.take(EXAMPLES).collect(),
            )
        };
        Ok(positions.iter().map(of_row).collect())
    }
}
