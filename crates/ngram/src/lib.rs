//! Exact n-gram counts, as sorted runs on disk that add up.
//!
//! A [`Task`] counts a batch of records in memory, at about 20 bytes a token, and writes one [`Run`] of about
//! 5 bytes a distinct n-gram. Each run says which records it stands for, with a sign, so [`plan`] can tell
//! what is left to count after a crash or an update. [`Merged`] streams the sum of any number of runs in
//! memory that grows only with the vocabulary.

mod batch;
mod compact;
mod coverage;
mod merge;
mod plan;
mod repeats;
mod run;
mod sort;
mod tally;

pub use compact::{compact, due};
pub use merge::Merged;
pub use plan::{Task, plan};
pub use run::{FORMAT, Run};
pub use tally::Tally;
