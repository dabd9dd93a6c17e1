//! The terms of a run whose share of the records has risen most since some year.
//!
//! The dated records are parted into those before the year and those since. Each term's postings give its count in
//! both, and the terms are ranked by the log-likelihood ratio of those counts.

mod periods;
mod rising;
pub(crate) mod significance;
mod table;

pub use self::periods::{Periods, Thinness};
pub use self::rising::{Question, Trend, Trends};
