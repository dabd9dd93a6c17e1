//! The n-grams that reach the minimum count, with their tallies and the paper's eleven statistics.
//!
//! [`build`] merges runs, a partition on each thread, in time linear in the runs. Beside one partition a thread
//! it holds about 30 bytes for each word of the vocabulary. An [`Index`] is read through a memory map, takes
//! about 35 bytes a row, and finds a phrase in a microsecond.
//!
//! Words and rows are numbered in alphabetical order, so their numbers depend on the corpus alone.

mod build;
mod counter;
mod finder;
mod index;
mod search;
mod statistics;
mod tallies;
mod trie;
mod word_ids;

pub use build::build;
pub use finder::{Finder, Match};
pub use index::{FORMAT, Index, Row, Summary, WordCounts};
pub use medphrase_ngram::Tally;
pub use statistics::{STATISTICS, association};
pub use trie::Trie;
