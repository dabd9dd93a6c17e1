//! A term that can be marked, and what a key stands for. `vocabulary` makes these, and `matching` keeps them.

use serde::Serialize;

use crate::mention::Status;

/// What is said of each mention of a term.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Term {
    pub phrase: String,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub concept: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
}

/// What may stand between a term's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Nothing that ends a phrase, as when the run counted it.
    Run,
    /// Stop words. The lexicon or a reviewer gives such terms, though no run counts them.
    StopWords,
    /// Stop words and commas.
    Commas,
}

/// What one key stands for.
pub(crate) struct Meaning {
    pub reach: Reach,
    /// The term, whatever its letter case.
    pub term: Term,
    /// For a short word, the term in small letters and in capitals, where that matters.
    pub by_case: Option<[Option<Term>; 2]>,
}

/// A longer word in capitals is shouted, and no acronym.
const LONGEST_ACRONYM: usize = 6;

/// Whether a word could be taken for an acronym in one letter case and for a plain word in the other.
pub(crate) fn may_be_acronym(key: &str) -> bool {
    key.len() <= LONGEST_ACRONYM && key.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// Whether a word has a capital after its first letter, as `MAP` and `mRNA` have, and `Map` has not.
pub(crate) fn is_in_capitals(word: &str) -> bool {
    word.chars().skip(1).any(char::is_uppercase)
}
