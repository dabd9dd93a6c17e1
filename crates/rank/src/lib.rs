//! The `rank` stage, where each candidate's score is made.
//!
//! The known terms are the positives, and all other candidates are taken for negatives, though some
//! are good phrases. So the candidates are split into folds, and each fold is scored by a model that
//! saw only the others. A [`Ranker`] makes those models, and stores a margin for every row. The models learn from the
//! shortlist and score it. A row that the screen ruled out gets a low margin from its shortfall.
//! A [`Ranking`] reads them back, and turns a margin into the score that the list shows:
//!
//! ```
//! let margins_of_known_terms = [-0.5, 1.0, 2.0, 3.5];
//! assert_eq!(medphrase_rank::fraction_outranked(&margins_of_known_terms, 2.5), 0.75);
//! ```
//!
//! # Cost
//!
//! Training takes a sample of bounded size, so it costs the same on any corpus: some seconds, and
//! about 250 MB. Scoring is linear in the candidates, and stores 4 bytes for each.

mod model;
mod quality;
mod ranking;
mod sample;
mod scoring;
mod stage;
mod training;

pub use model::{FoldModel, layout};
pub use quality::{EvidenceLead, RankSummary};
pub use ranking::{FORMAT, Ranking, fraction_outranked, sort_key};
pub use sample::{RankInputs, Verdicts};
pub use stage::Ranker;
pub use training::RANKING_TOLERANCE;
