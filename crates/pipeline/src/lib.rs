//! Which stage runs when. This crate computes nothing itself.
//!
//! [`run`] takes the stages in order and redoes only those whose recipe has changed. [`status`] says
//! which those would be, and [`plan`] cuts the same work into tasks for a cluster. All three read one
//! table, in `stages`. The rest of this page is what programs need to give a request and read the list.
//!
//! ```
//! use medphrase_pipeline::{Observer, Request, Stage, State, Unit, run, status};
//!
//! struct Silent;
//! impl Observer for Silent {
//!     fn started(&self, _: &'static str, _: u64, _: Unit) {}
//!     fn advanced(&self, _: u64) {}
//!     fn finished(&self, _: Stage, _: &str, _: Option<f64>) {}
//!     fn note(&self, _: &str) {}
//!     fn warn(&self, _: &str) {}
//! }
//!
//! # let project = tempfile::tempdir()?;
//! # let project = project.path();
//! std::fs::write(project.join("notes.txt"), "Lagoon fever spread.\n".repeat(3))?;
//! let mut request = Request::default();
//! request.folder = project.into();
//! request.flags.inputs = Some(vec!["notes.txt".into()]);
//! run(&request, Stage::Index, &Silent)?;
//!
//! let stages = status(&project.join("work"))?;
//! assert_eq!(stages.iter().filter(|stage| stage.state == State::Done).count(), 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Cost
//!
//! A run keeps to [`Settings::memory`]. With nothing to do, it costs a look at each file's size and time.

mod cluster;
mod job;
mod run;
mod stages;
mod status;
mod task;

pub use cluster::{Plan, plan, run_task, run_task_with_threads};
pub use medphrase_io::{Encoding, inert_cell};
pub use medphrase_lexicon::Suppressed;
pub use medphrase_rank::RANKING_TOLERANCE;
pub use medphrase_report::{Outcome, QueueHead, QueueRow};
pub use medphrase_results::{
    Concept, Dossier, Entry, Evidence, Explanation, Filter, Heading, KnownTerm, Link, List,
    Neighbour, Proposal, Queue, Reason, Relation, Scoring, ScoringModel, Sentence, TermRequest,
    Unlisted, explain, write_documents, write_libsvm, write_statistics,
};
pub use medphrase_similar::{Positives, Search, SimilarRecord, indexed_records, similar};
pub use medphrase_tagger::{AnswerFormat, stop_taggers};
/// The name of [`Verification`] in the first release.
#[doc(hidden)]
pub use medphrase_work::Verification as Verdict;
pub use medphrase_work::{
    Candidates, Error, LinkRows, Observer, Options, Profile, Request, Settings, SettingsError,
    Stage, StageStatus, State, Unit, Verification, counted, thousands, verify,
};
pub use run::run;
pub use status::status;
