//! Gives what a run knows of phrases as tables for other programs: the scores of a user's own phrases, and every
//! column of evidence under its name.
//!
//! ```
//! use medphrase_scores::{Scorer, Status};
//!
//! fn too_rare(work: &std::path::Path, phrases: &[String]) -> medphrase_work::Result<usize> {
//!     let scored = Scorer::open(work)?.score(phrases)?;
//!     Ok(scored.iter().filter(|phrase| phrase.status == Status::TooRare).count())
//! }
//!
//! assert!(too_rare("no/such/folder".as_ref(), &[]).is_err());
//! ```
//!
//! # Cost
//!
//! A phrase costs a few look-ups. If any is below the minimum count, the run's counts are read once for all of those.
//! The table of evidence is written a row group at a time, at about 1.5 kB a row.

mod column_names;
mod evidence_table;
mod scored;
mod scorer;

pub use evidence_table::{write_columns, write_evidence};
pub use scored::{Scored, Status, write_scores};
pub use scorer::Scorer;
