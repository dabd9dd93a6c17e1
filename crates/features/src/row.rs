//! What is known of one candidate. A builder assembles it, and each
//! group of evidence computes its columns from it.

use medphrase_context::{Summary, WordUsage};
use medphrase_index::{Index, Row};
use medphrase_patterns::{PatternTable, Phrase};
use medphrase_vectors::WordVectors;
use medphrase_words::WordScores;

use crate::overlaps::Overlaps;
use crate::sentences::OccurrenceTags;

/// One candidate, as the groups of one profile read it.
pub(crate) enum RowInputs<'a> {
    Context(ContextRow<'a>),
    Sentence(SentenceRow<'a>),
}

/// A candidate with the summary of its occurrences, and with what the corpus and the lexicon say of
/// its words.
pub(crate) struct ContextRow<'a> {
    pub index: &'a Index,
    /// Its words and counts.
    pub ngram: Row<'a>,
    pub row: u32,
    pub summary: &'a Summary,
    pub usage: &'a WordUsage,
    pub overlaps: &'a Overlaps,
    pub vectors: &'a WordVectors,
    pub word_scores: &'a WordScores,
    /// Counts the known terms that resemble it, without giving its label away.
    pub phrase: Phrase<'a, PatternTable>,
}

/// A candidate with the tagger's own tags for one of its occurrences.
pub(crate) struct SentenceRow<'a> {
    pub index: &'a Index,
    /// Its words and counts.
    pub ngram: Row<'a>,
    pub tags: OccurrenceTags,
    /// The name of each tag, by its code.
    pub tag_names: &'a [String],
}

impl ContextRow<'_> {
    /// Whether it is a known phrase written as one word, as `preeclampsia` is. Such a word is nothing new.
    pub fn closes_up_known_phrase(&self) -> bool {
        self.ngram.words.len() == 1 && self.phrase.respells_known()
    }
}
