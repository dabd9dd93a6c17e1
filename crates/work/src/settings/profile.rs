//! All that differs between the profiles. Beyond these choices, both go through the same code.

use medphrase_text::{StopWords, WordRule};
use serde::{Deserialize, Serialize};

/// A choice of word rules, groups of evidence and learners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// What ranks best.
    Default,
    /// The method of the paper.
    Paper,
}

/// Which n-grams are ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Candidates {
    /// Every indexed n-gram.
    All,
    /// Those of up to five sentences for each known phrase.
    Sampled,
}

/// The settings that a profile fills in where the user gives none.
pub(super) struct Defaults {
    pub candidates: Candidates,
    /// It is also the least that may be set, since the paper has no evidence on single words.
    pub min_words: usize,
    pub bins: usize,
    pub penalty: f64,
    pub trees: usize,
    pub epochs: usize,
    pub link_rows: u64,
    pub tagger_sentences: usize,
}

impl Profile {
    /// Its name in the settings.
    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Paper => "paper",
        }
    }

    pub(super) fn defaults(self) -> Defaults {
        match self {
            Self::Default => Defaults {
                candidates: Candidates::All,
                min_words: 1,
                bins: 24,
                penalty: 1000.0,
                trees: 200,
                epochs: 20,
                link_rows: 50_000,
                tagger_sentences: 5,
            },
            Self::Paper => Defaults {
                candidates: Candidates::Sampled,
                min_words: 2,
                bins: 32,
                penalty: 300.0,
                trees: 0,
                epochs: 0,
                link_rows: 0,
                tagger_sentences: 1,
            },
        }
    }

    pub(crate) fn stop_words(self) -> StopWords {
        match self {
            Self::Default => StopWords::function_words(),
            Self::Paper => StopWords::built_in(),
        }
    }

    /// Whether the variants of a phrase, such as its plural, share a row. The list then names them.
    pub fn folds_variants(self) -> bool {
        self == Self::Default
    }

    /// Whether a name that is too long for an n-gram, or has a comma, can be listed.
    pub fn lists_long_names(self) -> bool {
        self == Self::Default
    }

    /// Whether the suggested cut-off is estimated for each list, and is not the paper's fixed score.
    pub fn estimates_cut_off(self) -> bool {
        self == Self::Default
    }

    pub(crate) fn word_rule(self, stop_words: StopWords) -> WordRule {
        if self.folds_variants() {
            WordRule::folding(stop_words)
        } else {
            WordRule::paper(stop_words)
        }
    }
}
