//! Says when to stop reviewing: how the share of accepted rows falls with depth, and how many good rows are left.
//!
//! [`outlook`] places each decision in the list, fits a smooth curve to those in the part that has been worked
//! through, and carries that curve a little further down. [`Outlook::of`] does the same for decisions that are
//! placed already:
//!
//! ```
//! use medphrase_stopping::{Judged, Outlook};
//!
//! // A reviewer has accepted every other one of the first 500 rows, in a list of a million.
//! let judged = (1..=500).map(|depth| Judged { depth, is_accepted: depth % 2 == 0 });
//! let estimate = Outlook::of(judged.collect(), 1_000_000).estimate.unwrap();
//! assert_eq!((estimate.rows_left, estimate.to_depth), (1000, 1500));
//! assert!(estimate.low < 450 && 450 < estimate.high);
//! ```
//!
//! # Cost
//!
//! One look-up for each decision, and one pass over the stored margins on all threads. The curve has at most some 200
//! parameters, however long the list is.

mod advice;
mod bands;
mod cholesky;
mod curve;
mod depths;
mod estimate;
mod judged;
mod outlook;

pub use estimate::Estimate;
pub use judged::Judged;
pub use outlook::{FittedShare, Outlook, Point, outlook, outlook_of_run};
