//! The table of the `paper` profile, whose evidence comes from one tagged sentence of each candidate.
//!
//! The lexicon chooses those sentences, so nothing here could be kept for another lexicon. It is one quick pass.

mod pass;
mod postings;

pub(crate) use self::pass::{BestSentences, OccurrenceTags};
pub(crate) use self::postings::PostingsLog;
