//! An ensemble for rows of bytes, a bin for each column: a linear model, boosted trees and a small network.
//!
//! Training passes over the rows some hundreds of times, and the trees need a copy of them.

mod additive;
mod boost;
mod columns;
mod ensemble;
mod layout;
mod network;
#[cfg(test)]
mod tests;
mod trees;

use self::additive::Additive;
use self::boost::Boosting;
use self::columns::Columns;
pub use self::columns::transposed;
pub use self::ensemble::{Ensemble, Training};
pub use self::layout::{Examples, Layout};
use self::network::{Descent, Network};
use self::trees::Trees;
