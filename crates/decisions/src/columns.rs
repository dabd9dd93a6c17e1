//! Finds the columns of decisions in a header, and reads a row under them as a [`Decision`].
//!
//! It serves both the file of decisions and the sheets that reviewers send back, so it accepts what people type.

use medphrase_io::revived_cell;
use medphrase_table::Row;

use crate::decision::parents_in;
use crate::{Decision, Role, Verdict};

/// Where the parts of a decision are, in the file or in a sheet that came back.
#[derive(Debug)]
pub struct Columns {
    phrase: Option<usize>,
    /// There may be several, since people add a column of their own, such as `decision (Ann)`, beside the empty one.
    verdicts: Vec<usize>,
    synonym_of: Option<usize>,
    /// There may be several, since a script may add one to a sheet that has one.
    reviewers: Vec<usize>,
    note: Option<usize>,
    label: Option<usize>,
    parents: Option<usize>,
    concept: Option<usize>,
    /// Only a sheet has it. Its `concept` is then what was proposed, and not what the reviewer chose.
    relation: Option<usize>,
    /// Only a sheet has it, and only a sheet of disputes fills it in.
    votes: Option<usize>,
}

/// A cell's text, with single spaces between its words.
pub(crate) fn text_in(row: &Row, column: Option<usize>) -> String {
    Vec::from_iter(revived_cell(row.cell(column)).split_whitespace()).join(" ")
}

impl Columns {
    /// What a header must hold, in the words of an error message.
    pub const WANTED: &str = "the columns `phrase` and `decision`";

    /// The columns that a row names, if it is a header.
    pub fn of(header: &Row) -> Option<Self> {
        let titles = header
            .cells
            .iter()
            .map(|cell| cell.split(['(', '[']).next().unwrap_or_default().into());
        let verdicts = Row::new(header.line, titles.collect()).columns(&["decision", "decisions"]);
        Some(Self {
            phrase: Some(header.column(&["phrase"])?),
            verdicts: (!verdicts.is_empty()).then_some(verdicts)?,
            synonym_of: header.column(&["synonym_of"]),
            reviewers: header.columns(&["reviewer"]),
            note: header.column(&["note", "notes", "comment", "comments"]),
            label: header.column(&["label"]),
            parents: header.column(&["parents"]),
            concept: header.column(&["concept"]),
            relation: header.column(&["relation"]),
            votes: header.column(&["disputed_votes"]),
        })
    }

    /// The columns that [`read`](Self::read) takes a verdict, a known term, a note, a label or parents from.
    pub fn of_judgement(&self) -> impl Iterator<Item = usize> {
        self.verdicts
            .iter()
            .copied()
            .chain(self.synonym_of)
            .chain(self.note)
            .chain(self.label)
            .chain(self.parents)
    }

    /// Whether another header has the phrase and the verdict where this one has them.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        self.phrase == other.phrase && self.verdicts == other.verdicts
    }

    /// Whether a row has `word` where a verdict belongs.
    pub(crate) fn says(&self, row: &Row, word: &str) -> bool {
        row.cell(self.verdicts.first().copied())
            .eq_ignore_ascii_case(word)
    }

    /// A row's phrase and its label.
    pub(crate) fn names(&self, row: &Row) -> [String; 2] {
        [self.phrase, self.label].map(|column| text_in(row, column))
    }

    /// The relation and the concept that a sheet's row proposed. Both are empty if it proposed none.
    pub fn proposal(&self, row: &Row) -> [String; 2] {
        [self.relation, self.relation.and(self.concept)].map(|column| text_in(row, column))
    }

    /// The columns that name the reviewer.
    pub fn of_reviewer(&self) -> impl Iterator<Item = usize> {
        self.reviewers.iter().copied()
    }

    /// The reviewer that a row names, or nothing.
    pub fn reviewer_in(&self, row: &Row) -> String {
        text_in(
            row,
            self.of_reviewer()
                .find(|&column| !row.cell(Some(column)).is_empty()),
        )
    }

    /// A row's decision, without a time. A row that is not filled in has none, nor has a repeated header.
    /// The error is a message for the reviewer, to which the caller adds the place.
    pub fn read(&self, row: &Row) -> Result<Option<Decision>, String> {
        let cell = |column| text_in(row, column);
        let mut filled = self
            .verdicts
            .iter()
            .map(|&column| cell(Some(column)))
            .filter(|cell| !cell.is_empty());
        let phrase = cell(self.phrase);
        let typed = filled.next().unwrap_or_default();
        let synonym_of = cell(self.synonym_of);
        let (verdict, named) = match typed.to_lowercase().as_str() {
            "" if !synonym_of.is_empty() => (Verdict::Synonym, ""),
            // A column `label` alone may be the reviewer's own, and mean something else.
            "" if self.parents.is_some()
                && !(cell(self.label) + &cell(self.parents)).is_empty() =>
            {
                return Err("there is a label or a parent but no decision".into());
            }
            typed if typed.is_empty() || typed.starts_with("decision") => return Ok(None),
            _ => Verdict::parse(&typed)?,
        };
        if let Some(other) =
            filled.find(|other| Verdict::parse(other).ok().map(|read| read.0) != Some(verdict))
        {
            return Err(format!(
                "one column says `{typed:.40}` and another `{other:.40}`"
            ));
        }
        if !phrase.contains(char::is_alphanumeric) {
            return Err("there is a decision but no phrase".into());
        }
        let synonym_of = if named.is_empty() {
            synonym_of
        } else {
            named.into()
        };
        Ok(Some(Decision {
            synonym_of,
            reviewer: self.reviewer_in(row),
            note: cell(self.note),
            label: cell(self.label),
            parents: parents_in(&cell(self.parents)),
            concept: cell(self.concept.filter(|_| self.relation.is_none())),
            role: if row.cell(self.votes).is_empty() {
                Role::Sole
            } else {
                Role::Settlement
            },
            ..Decision::new(phrase, verdict)
        }))
    }
}
