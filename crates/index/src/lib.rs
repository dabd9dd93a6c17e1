//! The n-grams that reach the minimum count, with their tallies and the paper's eleven statistics.
//!
//! [`build()`] adds up the sorted runs of the `count` stage and writes an [`Index`]. Each n-gram in
//! it is a row, and later stages refer to a phrase by the number of its row. Words and rows are
//! numbered in alphabetical order, so their numbers depend on the corpus alone. A [`Finder`]
//! locates rows in running text.
//!
//! Single words and [`long_names`] can be rows too, and later stages treat them like any other.
//!
//! ```
//! use medphrase_index::{Index, WantedRows, build};
//! # use medphrase_ingest::{Corpus, Segment, ingest};
//! # use medphrase_ngram::{SortedRun, plan};
//! # use medphrase_store::{Budget, Fingerprint};
//! # use medphrase_text::{StopWords, WordRule};
//! # let folder = tempfile::tempdir()?;
//! # let path = |name: &str| folder.path().join(name);
//! # let budget = Budget { bytes: 64 << 20, folder: folder.path() };
//!
//! let text = "Septic shock kills.\nSeptic shock recurs.";
//! # std::fs::write(path("text.txt"), text)?;
//! # ingest(&path("text.txt"), &path("segment"), Fingerprint::of([1]), 0, &|_| {})?;
//! # let corpus = Corpus::new(vec![Segment::open(&path("segment"))?])?;
//! # let rule = WordRule::paper(StopWords::built_in());
//! # plan(&corpus, &[], &[], budget.bytes)[0].count(&rule, 3, &path("counts"), &|_| {})?;
//! // The text has been counted, as the first page of `medphrase_ngram` shows.
//! let sorted_runs = [SortedRun::open(&path("counts"))?];
//! let min_count = 2;
//! build(&sorted_runs, WantedRows::ngrams(min_count), budget, &path("index"), &|_| {})?;
//!
//! let index = Index::open(&path("index"))?;
//! let row = index.find_key("septic shock").unwrap();
//! assert_eq!(index.row(row).tally.occurrences, 2);
//! assert_eq!(index.find_key("shock kills"), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Cost
//!
//! Building takes time linear in the sorted runs. It holds one partition of the rows for each
//! thread, and about 30 bytes for each word of the vocabulary. An index is read through a memory
//! map, takes about 35 bytes a row, and finds a phrase in a microsecond.

mod build;
mod counter;
mod finder;
mod index;
mod long_names;
mod name_matcher;
mod search;
mod statistics;
mod tallies;
mod trie;
mod word_ids;

pub use build::{WantedRows, build};
pub use finder::{Finder, Match};
pub use index::{FORMAT, Index, Row, Summary, WordCounts};
pub use long_names::{LongName, long_names};
pub use medphrase_ngram::Tally;
pub use search::RowSlice;
pub use statistics::{STATISTICS, association};
pub use trie::Trie;
