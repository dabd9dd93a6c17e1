//! The list: how it is written, and every way to read it and the stages behind it.
//!
//! [`Products`] opens what the stages of one run stored. [`write_list`] makes the list from those,
//! [`List`] pages and filters it for review, and [`explain`] takes one phrase's score apart. Nothing
//! that reads needs the lock, so it all works while a run does.
//!
//! ```
//! use medphrase_results::{Filter, List};
//!
//! fn best_phrases(work: &std::path::Path, search: &str) -> medphrase_work::Result<Vec<String>> {
//!     let list = List::open(work)?;
//!     let mut filter = Filter::default();
//!     filter.search = search.into();
//!     let rows = list.select(&filter)?;
//!     let entries = list.entries(&rows[..rows.len().min(10)])?;
//!     Ok(entries.into_iter().map(|entry| entry.phrase).collect())
//! }
//!
//! let error = best_phrases("no/such/folder".as_ref(), "shock").unwrap_err();
//! assert!(matches!(error, medphrase_work::Error::NoWorkFolder(_)));
//! ```
//!
//! # Cost
//!
//! Stored files are read in place, through memory maps. A page of rows takes milliseconds, and a
//! filter takes a pass over the index. Writing the list sorts it on disk, within the memory budget.

mod catalogue;
mod cut_off;
mod documents;
mod explain;
mod families;
mod features;
mod known_concept;
mod list;
mod other_spellings;
mod products;
mod proposal;
mod proposals;
mod queues;
mod sentences;
pub mod summaries;
pub mod trends;
mod writing;

pub use catalogue::{FORMAT as CATALOGUE_FORMAT, first_rows};
pub use documents::write_documents;
pub use explain::{Absence, Evidence, Explanation, Reason, Scoring, ScoringModel, explain};
pub use families::{decisions_by_row, judgements_by_row, verdicts_by_row};
pub use features::{write_libsvm, write_statistics};
pub use known_concept::KnownConcepts;
pub use list::{
    Dossier, Entry, Filter, Heading, List, Meaning, Neighbour, Selected, TermRequest, Unlisted,
};
pub use medphrase_index::STATISTICS;
pub use medphrase_link::{Queue, Relation};
pub use other_spellings::rows_spelt_otherwise;
pub use products::Products;
pub use proposal::{Concept, KnownTerm, Link, Proposal};
pub use sentences::Sentence;
pub use writing::{ListInputs, write_list};
