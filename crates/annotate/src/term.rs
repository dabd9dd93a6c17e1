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

impl Term {
    /// What it counts for where mentions overlap. A candidate counts for less than a known term, the lower it scores.
    pub fn trust(&self) -> f32 {
        const AT_SCORE_OF_0: f32 = 0.6;
        const AT_SCORE_OF_1: f32 = 0.95;
        match self.status {
            Status::Candidate => {
                AT_SCORE_OF_0 + (AT_SCORE_OF_1 - AT_SCORE_OF_0) * self.score.unwrap_or(0.0) as f32
            }
            Status::Known | Status::Accepted => 1.0,
        }
    }
}

/// The marks of punctuation that a term has, and that may therefore stand between its words in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marks(u16);

impl Marks {
    /// The last stands for any other.
    const KINDS: [char; 12] = [',', '(', ')', '[', ']', '/', '.', ':', ';', '-', '+', '\0'];

    pub fn in_text(text: &str) -> Self {
        let marks = text
            .chars()
            .filter(|letter| !letter.is_alphanumeric() && !letter.is_whitespace());
        let kind = |mark| {
            Self::KINDS
                .iter()
                .position(|&kind| kind == mark)
                .unwrap_or(Self::KINDS.len() - 1)
        };
        Self(marks.fold(0, |bits, mark| bits | 1 << kind(mark)))
    }

    pub fn covers(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }
}

/// Which series of words with a term's key are that term, beside those that nothing interrupts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// No others: it is a row that the run counted so.
    Run,
    /// Those that only commas and stop words interrupt, as the run counts a long name.
    LongName,
    /// Those that stop words and these marks interrupt. The lexicon or a reviewer gives such terms, and no run counts them.
    Across(Marks),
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

/// Whether a name is all in capitals, though it is too long for an acronym.
pub(crate) fn is_shouted(name: &str) -> bool {
    name.len() > LONGEST_ACRONYM
        && name.contains(char::is_uppercase)
        && !name.contains(char::is_lowercase)
}

/// Whether a word has a capital after its first letter, as `MAP` and `mRNA` have, and `Map` has not.
pub(crate) fn is_in_capitals(word: &str) -> bool {
    word.chars().skip(1).any(char::is_uppercase)
}
