//! The registry of the groups of evidence. The builder asks it which passes some groups need, and
//! has it call them for each row.
//!
//! To add a group, write a module in this folder with one function, declare it below, and give it a line in the
//! registry. The group is then part of [`EvidenceGroup::DEFAULT`], and settings can name it. To have its
//! columns explained in a curator's words, add them to the catalogue of `medphrase_reasons`.
//!
//! ```text
//! pub(super) fn record(row: &ContextRow, out: &mut impl Recorder) {     // length.rs
//!     out.number("length", "words in it", row.ngram.words.len() as f32);
//! }
//!
//! Length => length(contexts), "How long it is.";                        // the registry
//! ```

mod analogy;
mod context;
mod inside;
mod neighbours;
mod paper;
mod rates;
mod siblings;
mod spelling;
mod vectors;
mod words;

use medphrase_patterns::{PatternTable, Phrase};
use serde::{Deserialize, Serialize};

use crate::recorder::{NullRecorder, Recorder};
use crate::row::{Passes, RowInputs};

/// Each line gives a variant, its module, and the field of [`RowInputs`] that its `record` takes.
macro_rules! registry {
    ($($(#[$attribute:meta])* $group:ident => $module:ident($input:ident), $doc:literal;)*) => {
        /// A group of columns. A profile chooses the groups that a table has, and a user can leave
        /// one out of the ranking to see what it is worth.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum EvidenceGroup {
            $(#[doc = $doc] $(#[$attribute])* $group,)*
        }

        /// Every group, in the order of their columns.
        const REGISTERED: &[EvidenceGroup] = &[$(EvidenceGroup::$group),*];

        /// The passes over the corpus that some groups need.
        pub(crate) fn passes(groups: &[EvidenceGroup]) -> Passes {
            let mut passes = Passes::default();
            $(passes.$input |= groups.contains(&EvidenceGroup::$group);)*
            passes
        }

        fn record_group(group: EvidenceGroup, row: &RowInputs, out: &mut impl Recorder) {
            match group {
                $(EvidenceGroup::$group => $module::record(row.$input.as_ref().expect(NO_PASS), out),)*
            }
        }
    };
}

registry! {
    Context => context(contexts), "Counts, and the text in and around the phrase.";
    Words => words(contexts), "What its words do in known terms.";
    Inside => inside(contexts), "Known terms that hold it, or its ends.";
    Siblings => siblings(contexts), "Known terms that differ from it in one word.";
    Analogy => analogy(contexts), "How like its own that differing word is.";
    Vectors => vectors(contexts), "The vectors of its first and last word.";
    Spelling => spelling(contexts), "How like terms of one word its first and last word are.";
    Neighbours => neighbours(contexts), "Whether known terms have the same words before and after them.";
    #[serde(skip_deserializing)]
    Paper => paper(sentence), "The paper's eleven statistics, and the tags of one occurrence.";
}

const NO_PASS: &str = "the builder makes every pass that a group needs";

impl EvidenceGroup {
    /// The groups of the default profile: all but [`Paper`](Self::Paper). Settings can name these.
    pub const DEFAULT: [Self; REGISTERED.len() - 1] = {
        let mut groups = [Self::Context; REGISTERED.len() - 1];
        let mut filled = 0;
        let mut rest = REGISTERED;
        while let [group, later @ ..] = rest {
            if !matches!(group, Self::Paper) {
                groups[filled] = *group;
                filled += 1;
            }
            rest = later;
        }
        groups
    };

    /// The groups of the paper's profile.
    pub const PAPER: [Self; 1] = [Self::Paper];

    #[doc(hidden)]
    pub const ALL: [Self; REGISTERED.len() - 1] = Self::DEFAULT;

    /// The group that tables store its columns under. The paper's count as context, which settings
    /// cannot leave out.
    pub(crate) fn stored_as(self) -> Self {
        if self == Self::Paper {
            Self::Context
        } else {
            self
        }
    }

    /// Whether its values must be stored without rounding, to be compared with published ones.
    pub(crate) fn is_exact(self) -> bool {
        self == Self::Paper
    }
}

/// Adjacent columns of one group.
///
/// Most groups are a single part. The rates of `Words` and `Siblings` are parts of their own,
/// because tables store them side by side, ahead of the other columns of both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Main(EvidenceGroup),
    WordRates,
    SiblingRates,
}

impl Part {
    pub fn group(self) -> EvidenceGroup {
        match self {
            Self::Main(group) => group,
            Self::WordRates => EvidenceGroup::Words,
            Self::SiblingRates => EvidenceGroup::Siblings,
        }
    }

    pub fn record(self, row: &RowInputs, out: &mut impl Recorder) {
        let phrase = || &row.contexts.as_ref().expect(NO_PASS).phrase;
        match self {
            Self::Main(group) => record_group(group, row, out),
            Self::WordRates => rates::of_words(phrase(), out),
            Self::SiblingRates => rates::of_siblings(phrase(), out),
        }
    }
}

/// The parts of some groups, in the order of the table's columns.
pub(crate) fn parts(groups: &[EvidenceGroup]) -> Vec<Part> {
    let mut parts = Vec::new();
    for &group in REGISTERED {
        if group == EvidenceGroup::Words {
            parts.extend([Part::WordRates, Part::SiblingRates]);
        }
        parts.push(Part::Main(group));
    }
    parts.retain(|part| groups.contains(&part.group()));
    parts
}

/// Brings the patterns that a phrase's columns will look up into the cache, all at once. This only
/// saves time, so a group need not be listed here.
pub(crate) fn prefetch(phrase: &Phrase<PatternTable>) {
    phrase.prefetch(|phrase| {
        rates::of_words(phrase, &mut NullRecorder);
        rates::of_siblings(phrase, &mut NullRecorder);
        words::counts(phrase, &mut NullRecorder);
        inside::counts(phrase, &mut NullRecorder);
        siblings::counts(phrase, &mut NullRecorder);
    });
}

#[cfg(test)]
mod tests {
    use super::EvidenceGroup::{Context, Paper, Siblings};
    use super::*;

    #[test]
    fn parts_follow_the_registry_and_not_the_caller() {
        assert_eq!(
            parts(&[Siblings, Context, Siblings]),
            [
                Part::Main(Context),
                Part::SiblingRates,
                Part::Main(Siblings)
            ]
        );
    }

    #[test]
    fn each_profile_makes_only_its_own_pass() {
        assert!(!EvidenceGroup::DEFAULT.contains(&Paper));
        let default = passes(&EvidenceGroup::DEFAULT);
        assert!(default.contexts && !default.sentence);
        let paper = passes(&EvidenceGroup::PAPER);
        assert!(paper.sentence && !paper.contexts);
    }
}
