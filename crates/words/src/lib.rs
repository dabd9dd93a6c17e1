//! How much each word of the corpus is like the words that are known terms.
//!
//! A phrase is judged by its parts, but a word has none. So it is judged by its letters, by the words around it, by its
//! neighbours among the word vectors, and by whether it looks like a slip for a commoner word. The results are
//! [`WordScores`], which become columns of the evidence on words and on the ends of phrases.
//!
//! All that learns from the lexicon does so by folds, and a word is scored from the other folds alone. So its own entry
//! in the lexicon never counts towards its evidence.
//!
//! ```
//! use medphrase_words::{Example, scores_by_letters};
//!
//! let terms = ["nephritis", "gastritis", "arthritis", "neuritis", "colitis", "otitis"];
//! let others = ["whereas", "whenever", "wherein", "whatever", "whether", "whichever"];
//! let words = [terms, others].concat();
//! let examples = Vec::from_iter((0..12).map(|word| Example { word, fold: word as usize % 3, is_positive: word < 6 }));
//! let scores = scores_by_letters(&examples, words.len(), |word| words[word as usize]);
//! assert!(scores[..6].iter().all(|term| scores[6..].iter().all(|other| term > other)));
//! ```
//!
//! # Cost
//!
//! Time is linear in the vocabulary, at about five microseconds a word, and the scores take 20 bytes a word. The
//! models learn from at most 300,000 words.

mod examples;
mod letters;
mod logistic;
mod misspellings;
mod neighbours;
mod scores;

pub use examples::{Example, Examples};
pub use letters::scores_by_letters;
pub use scores::{WordScore, WordScores};
