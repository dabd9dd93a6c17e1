//! Opens a list and reads its rows. It holds its files open, so it stays whole while a later run replaces it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use medphrase_features::{Description, QuoteSources, Quoter, ROW_GROUP_SIZE, Table};
use medphrase_index::Index;
use medphrase_ingest::Segment;
use medphrase_lexicon::Lexicon;
use medphrase_store::Fingerprint;
use medphrase_text::WordRule;
use medphrase_work::{Result, Snapshot, Stage, Stamp, WorkFolder};
use rayon::prelude::*;
use serde::Serialize;

use super::known_rows::KnownRows;
use super::prepared::Prepared;
use super::recent_lines::RecentLines;
use crate::catalogue::{Catalogue, Records};
use crate::explain::Scorer;
use crate::families::Families;
use crate::products::Products;
use crate::proposal::Proposal;
use crate::proposals::Proposals;

/// The list of a work folder. It knows a phrase by its row, which holds for this list alone.
pub struct List {
    pub(super) work: WorkFolder,
    stamp: Option<Stamp>,
    pub(super) snapshot: Snapshot,
    decisions: PathBuf,
    pub(super) rule: WordRule,
    families: Families,
    pub(super) index: Index,
    pub(super) table: Table,
    pub(super) scorer: Scorer,
    pub(super) lexicon: Lexicon,
    pub(super) proposals: Proposals,
    pub(super) known: KnownRows,
    pub(super) catalogue: Catalogue,
    pub(super) records: Records,
    pub(super) prepared: Prepared,
    recent: RecentLines,
    pub(super) segments: BTreeMap<Fingerprint, Segment>,
}

/// A row of the list.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// Its place, from 1. A known term has none, nor has a phrase that was judged before the run.
    pub rank: Option<u32>,
    /// Its usual spelling.
    pub phrase: String,
    /// The share of known terms that it outranks.
    pub score: f64,
    /// How often it occurs.
    pub occurrences: i64,
    /// How many records hold it.
    pub documents: i64,
    /// Its other spellings, commonest first.
    pub variants: Vec<String>,
    /// The abbreviation that most often follows it.
    pub abbreviation: Option<String>,
    /// Whether it is a known term.
    pub known: bool,
    /// Whether a known term has the same letters, joined or parted otherwise.
    pub respells_known: bool,
    /// Whether there was a list before this one, which lacked it.
    pub new: bool,
    /// Where it belongs in the lexicon, if it was linked.
    pub proposal: Option<Proposal>,
    /// The model's output, by which the list is ordered.
    #[serde(skip)]
    pub margin: f32,
    /// The first and the last year in which it occurs.
    #[serde(skip)]
    pub span_of_years: Option<[u16; 2]>,
    /// `phrase`, `hyphenated`, `code` or `word`.
    #[serde(skip)]
    pub form: &'static str,
}

impl List {
    pub(super) fn quoter(&self) -> Quoter<'_> {
        Quoter {
            table: &self.table,
            index: &self.index,
            rule: &self.rule,
            segments: &self.segments,
        }
    }

    pub(super) fn quote_sources(&self, rows: &[u32]) -> Result<Vec<QuoteSources>> {
        self.by_group(rows, |group, positions| {
            Ok(QuoteSources::read(&self.table, group, positions)?)
        })
    }

    /// Opens the list that the last finished run made.
    pub fn open(work: &Path) -> Result<Self> {
        let work = WorkFolder::open(work)?;
        let stamp = work.manifest_stamp();
        let manifest = work.manifest()?;
        let products = Products::through(Stage::Export, &work, &manifest)?;
        let snapshot = products.snapshot.clone();
        let index = products.lazy_index()?;
        let catalogue = Catalogue::open(products)?;
        Ok(Self {
            stamp,
            decisions: work.decisions_path(&manifest),
            rule: snapshot.word_rule(),
            families: Families::new(&index, &snapshot),
            table: products.table()?,
            scorer: Scorer::open(products)?,
            lexicon: products.lexicon()?,
            proposals: Proposals::open(products)?,
            known: KnownRows::new(products.selection()?.known),
            records: catalogue.records()?,
            prepared: Prepared::default(),
            recent: RecentLines::default(),
            segments: products.segments()?,
            index,
            catalogue,
            snapshot,
            work,
        })
    }

    /// What tells this list from any other.
    pub fn edition(&self) -> String {
        self.snapshot.stages[&Stage::Export]
            .recipe
            .fingerprint()
            .to_string()
    }

    /// Whether no run has touched the work folder since this was opened.
    pub fn is_current(&self) -> bool {
        self.work.manifest_stamp() == self.stamp
    }

    /// The file of decisions that goes with it.
    pub fn decisions_path(&self) -> &Path {
        &self.decisions
    }

    /// Whether that file held any when the list was made.
    pub fn had_decisions(&self) -> bool {
        self.snapshot.judged.count > 0
    }

    /// Whether the latest run had that file, and it is gone. It may have got decisions since.
    pub fn lacks_decisions_file(&self) -> bool {
        !self.decisions.exists()
            && self
                .work
                .manifest()
                .is_ok_and(|manifest| self.work.missing_decisions(&manifest).is_some())
    }

    /// What a phrase shares with its variants.
    pub fn family_of(&self, phrase: &str) -> String {
        self.rule.family_of(phrase)
    }

    /// The same for many phrases, in a fraction of the time.
    pub fn families_of<'a>(&self, phrases: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        self.rule.families_of(phrases)
    }

    /// The rows of a family, which are all candidates.
    pub fn rows_of(&self, family: &str) -> Vec<u32> {
        let mut rows = self.families.rows(&self.index, family);
        rows.retain(|&row| self.is_candidate(row));
        rows
    }

    /// The row of a phrase, if it is a candidate.
    pub fn row_of(&self, phrase: &str) -> Option<u32> {
        let own = self
            .index
            .find_key(&self.rule.key_of_phrase(phrase))
            .filter(|&row| self.is_candidate(row));
        own.or_else(|| self.rows_of(&self.family_of(phrase)).first().copied())
    }

    /// Fails if a search has met a damaged part of the index, where it finds nothing. Call it before you say that a
    /// phrase has no row.
    #[doc(hidden)]
    pub fn check_index(&self) -> Result<()> {
        Ok(self.index.check()?)
    }

    pub(super) fn is_candidate(&self, row: u32) -> bool {
        // Damage is reported where the row is read.
        self.rank(row).is_some() || !matches!(self.table.locate(row), Ok(None))
    }

    /// A row's place in the list.
    pub fn rank(&self, row: u32) -> Option<u32> {
        self.catalogue.rank(row)
    }

    /// The evidence on all candidates and their margins, with which a row that has no rank can be placed.
    #[doc(hidden)]
    pub fn ranked_table(&self) -> (&Table, &medphrase_rank::Ranking) {
        (&self.table, &self.scorer.ranking)
    }

    /// How many of the first rows reach the suggested cut-off.
    pub fn suggested(&self) -> u32 {
        self.catalogue.suggested()
    }

    /// What the list says of some rows.
    pub fn entries(&self, rows: &[u32]) -> Result<Vec<Entry>> {
        let mut entries = self.entries_without_proposals(rows)?;
        let proposals = self.proposals.of_rows(rows, &self.index, &self.table)?;
        for (entry, proposal) in entries.iter_mut().zip(proposals) {
            entry.proposal = proposal;
        }
        Ok(entries)
    }

    /// Whether the run linked any rows, and so has queues.
    pub fn has_queues(&self) -> bool {
        self.proposals.links.is_some()
    }

    pub(super) fn entries_without_proposals(&self, rows: &[u32]) -> Result<Vec<Entry>> {
        self.by_group(rows, |group, positions| {
            let candidates = self.table.candidates(group)?;
            let margins = self.scorer.ranking.margins(group)?;
            let descriptions =
                self.recent
                    .descriptions(&self.table, group, &candidates, positions)?;
            let entry = |(&position, description): (&usize, Description)| {
                let Description {
                    phrase,
                    variants,
                    abbreviation,
                    respells_known,
                    years,
                    form,
                } = description;
                let row = candidates[position].row;
                let known = candidates[position].is_known();
                let tally = self.index.row(row).tally;
                let score = self.scorer.ranking.score(margins[position]);
                let occurrences = tally.occurrences;
                let documents = tally.documents;
                let new = self.catalogue.is_new(row) && !self.catalogue.is_first();
                Entry {
                    rank: self.rank(row),
                    phrase,
                    score,
                    occurrences,
                    documents,
                    variants,
                    abbreviation,
                    known,
                    respells_known,
                    new,
                    proposal: None,
                    margin: margins[position],
                    span_of_years: years,
                    form: form.name(),
                }
            };
            Ok(positions.iter().zip(descriptions).map(entry).collect())
        })
    }

    /// What `read` makes of each of some candidates. It gets those of one group of the table at a time, as their
    /// positions in rising order, since a group is costly to unpack.
    pub(super) fn by_group<T: Send>(
        &self,
        rows: &[u32],
        read: impl Fn(usize, &[usize]) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        let mut sorted: Vec<(u32, usize)> = rows.iter().copied().zip(0..).collect();
        sorted.sort_unstable();
        let of_group = |same: &[(u32, usize)]| {
            let group = (same[0].0 / ROW_GROUP_SIZE) as usize;
            let candidates = self.table.candidates(group)?;
            let position = |&(row, _): &(u32, usize)| {
                candidates.partition_point(|candidate| candidate.row < row)
            };
            read(group, &Vec::from_iter(same.iter().map(position)))
        };
        let groups: Vec<Vec<T>> = sorted
            .par_chunk_by(|a, b| a.0 / ROW_GROUP_SIZE == b.0 / ROW_GROUP_SIZE)
            .map(of_group)
            .collect::<Result<_>>()?;
        self.check_index()?;
        let mut placed: Vec<_> = sorted
            .iter()
            .map(|&(_, place)| place)
            .zip(groups.into_iter().flatten())
            .collect();
        placed.sort_unstable_by_key(|&(place, _)| place);
        Ok(placed.into_iter().map(|(_, outcome)| outcome).collect())
    }
}
