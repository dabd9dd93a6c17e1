//! What the known terms, also those that the corpus lacks, say of a phrase.
//!
//! [`KnownPatterns`] files each term of the lexicon under its [`Pattern`]s, such as "ends with
//! `failure`". The table of evidence then counts the terms that share a pattern with a candidate.
//! It does so through a [`Phrase`], which keeps the candidate's label out of its own evidence.
//!
//! ```
//! use medphrase_patterns::{WordHashes, Words};
//!
//! let hashes = |key: &str| key.split(' ').map(WordHashes::of).collect::<Vec<_>>();
//! let term = hashes("heart failure");
//! let reworded = hashes("failure of the heart");
//! let other = hashes("graft failure");
//! assert_eq!(Words(&term).family(), Words(&reworded).family());
//! assert_ne!(Words(&term).family(), Words(&other).family());
//! ```
//!
//! # Guards against leaks
//!
//! The known terms are the ranker's labels and also a source of its evidence. If a known term could
//! vouch for itself, the ranker would learn to recognise known terms and would find no new ones.
//!
//! Suppose that the lexicon has ten families of terms that end in `failure`, and that the column
//! counts the known terms with a phrase's last word. `heart failure` is one of the ten, and
//! `graft failure` is new.
//!
//! | Guard | `heart failure` | `graft failure` | What still tells them apart |
//! |---|---|---|---|
//! | None | 10 | 10 | A known term counts itself, and so never has 0 |
//! | Leave out its own family | 9 | 10 | Among phrases in `failure`, 9 means known |
//! | Also blur the count | 7.6 to 10.4 | 8.4 to 11.6 | Little, since the ranges overlap |
//! | Leave out its whole fold, then blur | 6, blurred | 6, blurred | Nothing |
//!
//! 1. A *family* is a set of content words, so `failure of the heart` is left out together with
//!    `heart failure`. A known term thus has the evidence that it would have if it were new.
//! 2. Noise hides the difference of one that this leaves.
//! 3. Patterns that many candidates share would show that difference even through the noise. Their
//!    counts leave out every known candidate of the phrase's fold. In the
//!    last row, both phrases are in a fold that holds four of the ten.
//!
//! As a last guard, columns of the kind `Support` may only raise a score, so that a learner cannot
//! reward the count that is one lower.
//!
//! # Cost
//!
//! The lexicon is read once. Each pattern of each term takes 16 bytes, and each distinct pattern
//! about 23 more, which go to disk beyond the budget. A look-up is about one read of memory.

mod collect;
mod fold_counts;
mod guards;
mod pattern;
mod phrase;
mod swaps;
mod table;

pub use collect::KnownPatterns;
pub use pattern::{Pattern, WordHashes, Words, pair};
pub use phrase::{Lookup, NO_MINIMUM, Phrase, PrefetchList};
pub use swaps::SwapScores;
pub use table::{Entry, PatternTable};
