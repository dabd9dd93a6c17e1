//! The few types and functions that programs call. The package `medphrase` re-exports them and has the guide, and the
//! command line and the Python package are built on them.
//!
//! ```
//! let terms = medphrase_api::terms(["Septic shock was common.", "They died of septic shock."]).top(1).find()?;
//! assert_eq!(terms[0].phrase.to_lowercase(), "septic shock");
//! # Ok::<(), medphrase_api::Error>(())
//! ```
//!
//! # Cost
//!
//! The crate computes nothing itself, so a call costs what the crate behind it does.

mod annotation;
mod candidate;
mod error;
mod project;
mod run;
mod topic;
mod watch;

pub use annotation::{Annotator, AnnotatorBuilder};
pub use candidate::Candidate;
pub use error::{Error, ErrorKind, Result};
pub use medphrase_annotate::{Field, Format, Mention, Status};
pub use medphrase_pipeline::{Concept, Encoding, Explanation, Observer, Stage, Unit};
pub use medphrase_scores::{Scored, Status as ScoreStatus};
pub use medphrase_terms::Term;
pub use project::{Project, annotate, open};
pub use run::{Run, run};
pub use topic::{Terms, terms};
