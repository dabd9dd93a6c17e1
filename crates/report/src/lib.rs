//! What a run writes beside its list: `report.html` for people, `run.json` for programs, and
//! `changes.tsv`, which compares the top of the list with that of the one before.
//!
//! [`write_beside_list`] writes them all. The comparison can also be had by itself:
//!
//! ```
//! use medphrase_report::{ChangeKind, ListFiles, changes_between};
//! use medphrase_text::{StopWords, WordRule};
//!
//! # let folder = tempfile::tempdir()?;
//! # let old = folder.path().join("old.tsv");
//! # let new = folder.path().join("new.tsv");
//! std::fs::write(&old, "rank\tphrase\n1\tlagoon fever\n")?;
//! std::fs::write(&new, "rank\tphrase\n1\tlagoon fevers\n2\tvelvet rash\n")?;
//! let changes = changes_between(
//!     ListFiles { top: &old, whole: &old },
//!     ListFiles { top: &new, whole: &new },
//!     &WordRule::folding(StopWords::function_words()),
//!     |_| false,
//! );
//! assert_eq!(changes.len(), 1);
//! assert_eq!((changes[0].kind, changes[0].phrase.as_str()), (ChangeKind::Entered, "velvet rash"));
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! # Cost
//!
//! The old and the new list are each read twice, a line at a time. Only their tops are held. The verdict
//! reads samples of a fixed size from the index and the table of evidence.

mod changes;
mod chart;
mod facts;
mod list_file;
mod out;
mod outcome;
mod page;
mod provenance;
mod queue_head;
mod queues;
mod run_file;
mod stopping;
mod team;
mod trends;
mod verdict;

pub use changes::{Change, ChangeKind, ListFiles, changes_between};
pub use list_file::first_lines;
pub use out::{ReportInputs, write_beside_list};
pub use outcome::{Outcome, outcome_of};
pub use page::STYLE;
pub use queue_head::{QueueHead, QueueRow};
