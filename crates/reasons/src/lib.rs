//! Turns the weights of a phrase's columns of evidence into a few reasons that a curator can read.
//!
//! A table has some hundred columns, and many measure nearly the same thing. So each column belongs to a *topic*, such
//! as how known terms use the phrase's last word, and a topic's weights are added up into one [`Reason`]. Its finding
//! comes from the weightiest column that has something plain to say, or else says which way the topic leans.
//!
//! ```text
//! last word terms 41.7  +0.31 ┐
//! last word rate  0.12  +0.22 ├─  +0.49  many known terms end with “syndrome”
//! last word inner 5.2   −0.04 ┘
//! ```
//!
//! Most values are smoothed, blurred or taken from a sample. So a finding gives a number only where it is an exact
//! count, and says "never" or "always" only where every occurrence was looked at.

mod catalogue;
mod reasoner;
mod subject;
mod topic;
mod wording;

pub use reasoner::{Evidence, Reason, Reasoner, topic_of};
pub use subject::Subject;
