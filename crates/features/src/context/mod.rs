//! The pass that gathers contexts: what the text in and around each candidate looks like.
//!
//! [`CorpusContexts`] reads the corpus once and spills a sample of each candidate's occurrences.
//! The builder reads them back row by row, for the groups of evidence and for the row's
//! description.

mod describe;
mod extensions;
mod frequent;
mod gather;
mod marks;
mod occurrence;
mod pass;
mod surroundings;
mod usage;
mod view;

pub(crate) use self::describe::describe;
pub(crate) use self::extensions::Extensions;
pub use self::frequent::is_sampled_whole;
pub(crate) use self::gather::{CorpusContexts, RowSample};
pub(crate) use self::marks::{MARKS, Mark};
pub(crate) use self::occurrence::Occurrence;
pub(crate) use self::surroundings::{KINDS as SURROUNDING_KINDS, SurroundingWeights};
pub(crate) use self::usage::{WordUsage, WordUse};
