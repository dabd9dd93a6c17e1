//! Keeps what reviewers decided, in one plain file that is only ever added to.
//!
//! A [`Decision`] names its phrase as it was written, so it outlasts any change of rank, profile or word rule. [`read`]
//! reads the whole file, while a [`DecisionsFile`] follows it as it grows and adds to it. A later line may overrule or
//! withdraw an earlier one, and [`CurrentDecisions`] tells which are in force. Where a team has asked for several
//! [`Opinions`], decisions are votes in a phrase's [`Ballot`], and [`Agreement`] compares them. The file also keeps each
//! [`MintedId`] that an export gave to a term.
//!
//! ```
//! use medphrase_decisions::{CurrentDecisions, Decision, DecisionsFile, Verdict};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("decisions.tsv");
//!
//! let (appender, _) = DecisionsFile::at(&path).lock()?;
//! appender.append(&[Decision {
//!     reviewer: "R1".into(),
//!     time: "2030-01-31T09:00:00Z".parse()?,
//!     ..Decision::new("Copper stent", Verdict::Accept)
//! }])?;
//!
//! let current = CurrentDecisions::new(&medphrase_decisions::read(&path)?, str::to_lowercase);
//! assert_eq!(current.get("copper stent").unwrap().verdict, Verdict::Accept);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Cost
//!
//! Reading takes under a microsecond a line, and the file is held in memory. Each append syncs the file to disk.

mod agreement;
mod appender;
mod ballot;
mod cells;
mod columns;
mod current;
mod decision;
mod error;
mod file;
mod header;
mod minted;
mod opinions;
mod parser;
mod rearranged;
mod role;
mod row;
mod torn;
mod update;
mod verdict;

pub use agreement::{Agreement, KappaMethod};
pub use appender::Appender;
pub use ballot::{Ballot, Status};
pub use columns::Columns;
pub use current::CurrentDecisions;
pub use decision::{Decision, NO_PARENT, reviewer_key};
pub use error::Error;
pub use file::{DecisionsFile, create, has_our_header, read};
pub use minted::MintedId;
pub use opinions::{NotAShare, Opinions, OpinionsAsked, Share};
pub use role::Role;
pub use update::Update;
pub use verdict::Verdict;

/// The name that [`CurrentDecisions`] had in 0.1.
#[doc(hidden)]
pub type Standing = CurrentDecisions;
