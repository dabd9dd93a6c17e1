//! The linker's models, which learn from lessons on the user's own vocabulary.
//!
//! One chooser picks the concept that a phrase is a synonym of, if any. Another picks its parent, supposing that it
//! is new. Each learns from the vocabulary if that has enough to teach it, and is otherwise the built-in one.

mod built_in;
mod calibration;
mod chooser;
mod course;
mod linker;
mod teaching;
mod training;

pub(crate) use self::built_in::write_built_in;
pub(crate) use self::calibration::Calibration;
pub(crate) use self::chooser::{Chance, LEAST_FOR_SYNONYM, chance_of_renaming};
pub(crate) use self::linker::Linker;
pub use self::teaching::Teaching;
pub(crate) use self::training::{Rehearsal, TRAINING_STEPS};
