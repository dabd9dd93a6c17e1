//! Gathers all the scores of each word.

use medphrase_index::Index;
use medphrase_patterns::KnownPatterns;
use medphrase_vectors::{CONTEXTS, NeighbourCounts, WordVectors};

use crate::examples::{Example, Examples};
use crate::letters::scores_by_letters;
use crate::logistic::out_of_fold_scores;
use crate::misspellings::commoner_twins;
use crate::neighbours::similarity_to_terms;

/// What is learned of one word.
#[derive(Clone, Copy, Debug, Default)]
pub struct WordScore {
    /// The log odds, by its letters, that it is a term.
    pub letters_of_term: f32,
    /// The log odds, by its letters, that some term has it.
    pub letters_of_lexicon: f32,
    /// The log odds, by the words around it, that it is a term.
    pub context_of_term: f32,
    /// How near its vector is to those of known terms, up to 1.
    pub near_terms: f32,
    /// How many times as common a word is that it could be a slip for.
    pub commoner_twin: f32,
}

/// Each word's score by the words around it, from the neighbours that the known terms have.
fn scores_by_context(examples: &[Example], neighbours: &NeighbourCounts) -> Vec<f32> {
    out_of_fold_scores(examples, examples.len(), CONTEXTS, |word, row| {
        // The roots of the fractions give every word a row of length 1, however common it is.
        let contexts = neighbours.of(word).iter();
        let total = contexts
            .clone()
            .map(|&[_, count]| u32::from(count))
            .sum::<u32>() as f32;
        let feature =
            |&[context, count]: &[u16; 2]| (context.into(), (f32::from(count) / total).sqrt());
        row.extend(contexts.map(feature));
    })
}

/// The scores of every word of an index.
pub struct WordScores(Vec<WordScore>);

impl WordScores {
    /// Scores every word.
    pub fn new(
        index: &Index,
        examples: &Examples,
        neighbours: &NeighbourCounts,
        vectors: &WordVectors,
        known: &KnownPatterns,
    ) -> Self {
        let examples = &examples.0;
        let by_letters = |examples: &[Example]| {
            scores_by_letters(examples, index.vocabulary(), |word| index.word(word))
        };
        let by_letters_of_lexicon = || {
            let relabelled = examples.iter().map(|example| Example {
                is_positive: known.uses_word(example.word),
                ..*example
            });
            by_letters(&Vec::from_iter(relabelled))
        };
        let ((of_term, of_lexicon), (by_context, twins)) = rayon::join(
            || rayon::join(|| by_letters(examples), by_letters_of_lexicon),
            || {
                rayon::join(
                    || scores_by_context(examples, neighbours),
                    || commoner_twins(index),
                )
            },
        );
        let mut scores = Vec::from_iter((0..index.vocabulary()).map(|word| WordScore {
            letters_of_term: of_term[word],
            letters_of_lexicon: of_lexicon[word],
            context_of_term: by_context[word],
            near_terms: 0.0,
            commoner_twin: twins[word],
        }));
        for (word, similarity) in similarity_to_terms(examples, vectors) {
            scores[word as usize].near_terms = similarity;
        }
        Self(scores)
    }

    /// The scores of the word with this id.
    #[inline]
    pub fn of(&self, word: u32) -> WordScore {
        self.0[word as usize]
    }
}
