//! Learners that find more of what a few positive examples show. It knows nothing of text.
//!
//! A [`Learner`] trains a [`Linear`] model on any kind of [`Row`], or a [`KernelMachine`] on [`Sparse`] rows.
//! [`cross_train`] scores unlabelled rows by models that never saw them, [`hide_tracers`] plants positives
//! among them, and [`average_precision`] tells how well those come back.
//!
//! ```
//! use medphrase_learn::{Learner, Method, Sparse};
//!
//! let mut rows = Sparse::default();
//! rows.push([(0, 1.0), (2, 0.5)]);
//! rows.push([(1, 1.0), (2, 0.5)]);
//! let examples = [(rows.row(0), true), (rows.row(1), false)];
//! let (model, report) = Learner::new(Method::Huber).train(&examples)?;
//! assert!(report.converged && model.score(rows.row(0)) > 0.0);
//! # Ok::<(), medphrase_learn::Error>(())
//! ```
//!
//! A linear model takes some tens to hundreds of passes over the rows, on all threads, and about 60 bytes for
//! each row and 100 for each feature, so number the features densely. A kernel machine takes time that is at
//! least quadratic in the rows, and a cache of a size that you set. Floats are added in a fixed order, so every
//! result is the same on any number of threads.

pub mod binned;
mod cross;
mod kernel;
mod learner;
mod linear;
mod loss;
mod precision;
mod rows;

pub use cross::{Role, cross_train, hide_tracers};
pub use kernel::{Kernel, KernelMachine};
pub use learner::{Error, Learner, Method, Report};
pub use linear::Linear;
pub use loss::Loss;
pub use precision::{PrecisionCurve, average_precision};
pub use rows::{Row, Sparse, SparseRow};
