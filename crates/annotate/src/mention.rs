//! One place at which a text names a term, as callers get it.

use serde::Serialize;

/// What a term is to the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// The lexicon has it.
    Known,
    /// Reviewers have accepted it, as a new term or as a synonym.
    Accepted,
    /// It is among the first rows of the list.
    Candidate,
}

impl Status {
    /// How it is written.
    pub fn name(self) -> &'static str {
        match self {
            Self::Known => "known",
            Self::Accepted => "accepted",
            Self::Candidate => "candidate",
        }
    }
}

/// The part of a record that a mention is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Field {
    /// Its title.
    Title,
    /// Its abstract. A plain text is all abstract.
    Abstract,
}

/// A place at which a text names a term.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mention {
    /// The part of the record.
    pub field: Field,
    /// How many code points of that come before it.
    pub start: usize,
    /// How many come before its end.
    pub end: usize,
    /// The same place in bytes, by which a `str` is sliced.
    #[serde(skip)]
    pub bytes: std::ops::Range<usize>,
    /// What stands there.
    pub text: String,
    /// The term, as the lexicon, the reviewer or the list spells it. For an abbreviation, that is its long form.
    pub phrase: String,
    /// What the term is to the run.
    pub status: Status,
    /// The id of a known term's concept, of the one that a synonym names, or the one that an export gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub concept: Option<String>,
    /// The share of known terms that it outranks, if the run scored it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
}
