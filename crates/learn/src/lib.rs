//! Learners that rank unlabelled rows from a few positive ones. It knows nothing of text.
//!
//! Rows are bytes, a bin for each column. Training passes over them some hundreds of times, on all threads. It
//! needs about 60 bytes a row beside them, and trees need a copy of them. Floats are added in a fixed order,
//! so the result is the same on any number of threads.

mod boost;
mod ensemble;
mod huber;
mod layout;
mod linear;
mod network;
mod precision;
mod trees;

pub use boost::Boosting;
pub use ensemble::{Ensemble, Training};
pub use huber::{Loss, modified_huber};
pub use layout::{Examples, Layout};
pub use linear::{Convergence, Linear};
pub use network::{Descent, Network};
pub use precision::PrecisionCurve;
pub use trees::{Columns, Trees};
