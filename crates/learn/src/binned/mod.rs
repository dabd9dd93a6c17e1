//! An ensemble for rows of bytes, a bin for each column: a linear model, boosted trees and a small network.
//!
//! Training passes over the rows some hundreds of times, and the trees need a copy of them.

mod additive;
mod boost;
mod ensemble;
mod layout;
mod network;
mod trees;

use self::additive::Additive;
pub use self::boost::Boosting;
pub use self::ensemble::{Ensemble, Training};
pub use self::layout::{Examples, Layout};
pub use self::network::{Descent, Network};
pub use self::trees::{Columns, Trees};
