//! Exact n-gram counts, as sorted runs on disk that add up.
//!
//! [`plan`] splits the records of a corpus into batches. A [`Task`] counts one batch in memory and
//! writes a [`SortedRun`], a file of n-grams in order, each with its [`Tally`]. [`Merged`] streams
//! the sum of any number of sorted runs, and [`compact`] stores that sum as a new one.
//!
//! Each sorted run says which records it stands for, so [`plan`] can tell what is left to count
//! after a crash or an update.
//!
//! ```
//! use medphrase_ingest::{Corpus, Segment, ingest};
//! use medphrase_ngram::{SortedRun, plan};
//! use medphrase_store::Fingerprint;
//! use medphrase_text::{StopWords, WordRule};
//!
//! let folder = tempfile::tempdir()?;
//! let path = |name: &str| folder.path().join(name);
//! std::fs::write(path("text.txt"), "Septic shock kills.\nSeptic shock recurs.")?;
//! ingest(&path("text.txt"), &path("segment"), Fingerprint::of([1]), 0, &|_| {})?;
//! let corpus = Corpus::new(vec![Segment::open(&path("segment"))?])?;
//!
//! let memory = 64 << 20;
//! let tasks = plan(&corpus, &[], &[], memory);
//! assert_eq!(tasks.len(), 1);
//! let rule = WordRule::paper(StopWords::built_in());
//! tasks[0].count(&rule, 3, &path("counts"), &|_| {})?;
//!
//! let sorted_run = SortedRun::open(&path("counts"))?;
//! assert_eq!(sorted_run.words(), 6);
//! assert!(plan(&corpus, &[], &[sorted_run], memory).is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Cost
//!
//! A task takes about 20 bytes of memory a token, and its sorted run about 5 bytes of disk for each
//! distinct n-gram. A merge reads each sorted run once, in memory that grows only with the
//! vocabulary.

mod batch;
mod compact;
mod counts;
mod coverage;
mod load;
mod lookup;
mod merge;
mod plan;
mod repeats;
mod sort;
mod sorted_run;
mod tally;
mod tree;
mod word_order;

pub use compact::{compact, due_for_compaction};
pub use counts::{Counts, Step, Updated};
pub use lookup::tallies_of;
pub use merge::Merged;
pub use plan::{Task, plan};
pub use sorted_run::{FORMAT, OLDEST_FORMAT, SortedRun};
pub use tally::Tally;
