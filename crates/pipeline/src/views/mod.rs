//! Ways to look into a work folder. None of them writes to it, and all work while a run does.

pub(crate) mod documents;
pub(crate) mod explain;
pub(crate) mod features;
mod reasons;
pub(crate) mod status;
