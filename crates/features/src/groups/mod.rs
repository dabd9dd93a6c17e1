//! The registry of the groups of evidence. A builder has it call them for each row.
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
//! Length => length(Context), "How long it is.";                        // the registry
//! ```

mod analogy;
mod context;
mod inside;
mod paper;
mod rates;
mod siblings;
mod spelling;
mod vectors;
mod words;

use medphrase_patterns::{PatternTable, Phrase};
use serde::{Deserialize, Serialize};

use crate::recorder::{NullRecorder, Recorder};
use crate::row::RowInputs;

/// Each line gives a variant, its module, and the variant of [`RowInputs`] that its `record` takes.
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

        fn record_group(group: EvidenceGroup, row: &RowInputs, out: &mut impl Recorder) {
            match (group, row) {
                $((EvidenceGroup::$group, RowInputs::$input(row)) => $module::record(row, out),)*
                _ => unreachable!("each builder calls only the groups that read its rows"),
            }
        }
    };
}

registry! {
    Context => context(Context), "Counts, and the text in and around the phrase.";
    Words => words(Context), "What its words do in known terms.";
    Inside => inside(Context), "Known terms that hold it, or its ends.";
    Siblings => siblings(Context), "Known terms that differ from it in one word.";
    Analogy => analogy(Context), "How like its own that differing word is.";
    Vectors => vectors(Context), "The vectors of its first and last word.";
    // Settings and manifests of the first release name a group `neighbours`, whose place this one has taken.
    #[serde(alias = "neighbours")]
    Spelling => spelling(Context), "How like terms of one word its first and last word are.";
    #[serde(skip_deserializing)]
    Paper => paper(Sentence), "The paper's eleven statistics, and the tags of one occurrence.";
}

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

    /// The group that tables store its columns under. The paper's count as context, which settings
    /// cannot leave out.
    pub(crate) fn stored_as(self) -> Self {
        if self == Self::Paper {
            Self::Context
        } else {
            self
        }
    }
}

/// Adjacent columns of one group.
///
/// Most groups are a single part. The cheap columns are parts of their own, because tables store them first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    CheapContext,
    CheapWords,
    Dear(EvidenceGroup),
}

impl Part {
    pub fn group(self) -> EvidenceGroup {
        match self {
            Self::CheapContext => EvidenceGroup::Context,
            Self::CheapWords => EvidenceGroup::Words,
            Self::Dear(group) => group,
        }
    }

    pub fn is_cheap(self) -> bool {
        !matches!(self, Self::Dear(_))
    }

    pub fn record(self, row: &RowInputs, out: &mut impl Recorder) {
        match (self, row) {
            (Self::CheapContext, RowInputs::Context(row)) => context::record_cheap(row, out),
            (Self::CheapWords, RowInputs::Context(row)) => rates::of_end_words(&row.phrase, out),
            _ => record_group(self.group(), row, out),
        }
    }
}

/// The parts of some groups, in the order of the table's columns.
pub(crate) fn parts(groups: &[EvidenceGroup]) -> Vec<Part> {
    let dear = REGISTERED.iter().copied().map(Part::Dear);
    let all = [Part::CheapContext, Part::CheapWords]
        .into_iter()
        .chain(dear);
    all.filter(|part| groups.contains(&part.group())).collect()
}

/// Brings the patterns that a phrase's columns will look up into the cache, all at once. This only
/// saves time, so a group need not be listed here.
pub(crate) fn prefetch(phrase: &Phrase<PatternTable>) {
    phrase.prefetch(|phrase| {
        words::counts(phrase, &mut NullRecorder);
        inside::counts(phrase, &mut NullRecorder);
        siblings::counts(phrase, &mut NullRecorder);
    });
}

#[cfg(test)]
mod tests {
    use super::EvidenceGroup::{Context, Siblings};
    use super::*;

    #[test]
    fn parts_follow_the_registry_and_not_the_caller() {
        assert_eq!(
            parts(&[Siblings, Context, Siblings]),
            [
                Part::CheapContext,
                Part::Dear(Context),
                Part::Dear(Siblings)
            ]
        );
    }
}
