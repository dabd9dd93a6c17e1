//! Ways to look into a work folder. None of them writes to it, and all work while a run does.

pub(crate) mod documents;
pub(crate) mod explain;
pub(crate) mod features;
pub(crate) mod indexed;
mod reasons;
pub(crate) mod scorer;
pub(crate) mod sentences;
pub(crate) mod similar;
pub(crate) mod status;
