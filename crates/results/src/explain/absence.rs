//! Why a phrase is not in the list.

use std::fmt;

use medphrase_candidates::Exclusion;
use medphrase_decisions::Verdict;
use medphrase_index::Index;
use medphrase_text::{Role, Word, can_stand_alone};
use medphrase_work::{Error, Settings, counted};

/// A reason, which prints as a clause. Words are given by their keys.
#[allow(missing_docs)]
pub enum Absence {
    TooShort { least: usize },
    NoTermByItself,
    StopWord(String),
    Punctuation { before: String, after: String },
    EndsInConnector(String),
    TooLong { words: usize, most: usize },
    RareWord { word: String, min_count: u64 },
    Rare { min_count: u64 },
    NotRanked(Error),
    Excluded,
    Suppressed,
    NotSampled,
    Known,
    Judged(Verdict),
    JudgedBeforeRun,
}

impl Absence {
    /// Why a row of the index, which has so many words, is no candidate.
    pub fn from_selection(words: usize, exclusion: Option<Exclusion>, settings: &Settings) -> Self {
        match exclusion {
            Some(_) if !settings.list_excluded => Self::Excluded,
            Some(Exclusion::Suppressed) => Self::Suppressed,
            _ if words < settings.min_words => Self::TooShort {
                least: settings.min_words,
            },
            _ => Self::NotSampled,
        }
    }

    /// Why the index lacks a phrase that has these words, each with its key.
    pub fn from_index(words: &[(Word, String)], index: &Index, settings: &Settings) -> Self {
        let min_count = settings.min_count;
        let Some((last, last_key)) = words.last().filter(|_| words.len() >= settings.min_words)
        else {
            return Self::TooShort {
                least: settings.min_words,
            };
        };
        if let Some((_, key)) = words.iter().find(|(word, _)| word.role == Role::Stop) {
            Self::StopWord(key.clone())
        } else if let Some(pair) = words.windows(2).find(|pair| !pair[1].0.continues) {
            Self::Punctuation {
                before: pair[0].1.clone(),
                after: pair[1].1.clone(),
            }
        } else if last.role == Role::Connector {
            Self::EndsInConnector(last_key.clone())
        } else if words.len() == 1 && !can_stand_alone(last_key) {
            Self::NoTermByItself
        } else if words.len() > settings.max_words {
            Self::TooLong {
                words: words.len(),
                most: settings.max_words,
            }
        } else if let Some((_, key)) = words.iter().find(|(_, key)| index.word_id(key).is_none()) {
            Self::RareWord {
                word: key.clone(),
                min_count,
            }
        } else {
            Self::Rare { min_count }
        }
    }
}

impl fmt::Display for Absence {
    fn fmt(&self, clause: &mut fmt::Formatter) -> fmt::Result {
        let too_rare = |&min_count: &u64| {
            format!(
                "occurs fewer than {} in the corpus (--min-count)",
                counted(min_count, "time")
            )
        };
        match self {
            Self::TooShort { least: 1 } => write!(clause, "it has no words"),
            Self::TooShort { least: 2 } => {
                write!(clause, "a phrase has at least two words (--min-words)")
            }
            Self::TooShort { least } => write!(
                clause,
                "a candidate has at least {} (--min-words)",
                counted(*least as u64, "word")
            ),
            Self::NoTermByItself => write!(
                clause,
                "a number, a letter or a connector is no term by itself"
            ),
            Self::StopWord(word) => write!(clause, "`{word}` is a stop word, which ends a phrase"),
            Self::Punctuation { before, after } => {
                write!(
                    clause,
                    "the punctuation between `{before}` and `{after}` ends a phrase"
                )
            }
            Self::EndsInConnector(word) => {
                write!(clause, "`{word}` can stand only inside a phrase")
            }
            Self::TooLong { words, most } => write!(
                clause,
                "it has {words} words, and the most is {most} (--max-words), unless the text shows it to be a name"
            ),
            Self::RareWord { word, min_count } => {
                write!(clause, "the word `{word}` {}", too_rare(min_count))
            }
            Self::Rare { min_count } => write!(clause, "it {}", too_rare(min_count)),
            Self::NotRanked(error) => write!(clause, "{error}"),
            Self::Excluded => write!(clause, "it is an excluded term"),
            Self::Suppressed => write!(
                clause,
                "it is excluded as a string that the known vocabulary suppresses (--umls-suppressed)"
            ),
            Self::NotSampled => write!(
                clause,
                "it is in none of the sentences sampled for the known terms; --candidates all would rank it"
            ),
            Self::Known => write!(clause, "it is a known term"),
            Self::JudgedBeforeRun => write!(clause, "it was judged before this list was made"),
            Self::Judged(verdict) => write!(clause, "it was judged `{verdict}`"),
        }
    }
}
