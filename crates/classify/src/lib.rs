//! The learners at work on users' files and on documents.
//!
//! A [`Model`] is trained on a LIBSVM file, which it holds in memory at 4 to 12 bytes an entry, and predicts
//! another as a stream. Documents become a [`Bag`] of terms each, at 8 bytes a term. On a [`Collection`] of them an
//! [`Experiment`] measures how well hidden positives come back, and a [`Searcher`] looks for real ones.

mod bag;
mod collection;
mod error;
mod experiment;
mod libsvm;
mod model;
mod searcher;
mod vocabulary;

pub use bag::{Bag, TermReader};
pub use collection::Collection;
pub use error::Error;
pub use experiment::{ClassResult, Evaluation, Experiment};
pub use libsvm::Dataset;
pub use model::{Accuracy, Model};
pub use searcher::Searcher;
pub use vocabulary::Weighting;
