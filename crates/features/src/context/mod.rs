//! What the text in and around a phrase says of it.

mod abbreviation;
mod frequent;
mod gather;
mod marks;
mod occurrence;
mod pass;
mod spelling;
mod summary;
mod usage;
mod view;

pub(crate) use self::gather::{Found, Gathered};
pub(crate) use self::occurrence::Seen;
pub(crate) use self::spelling::describe;
pub(crate) use self::summary::record;
pub(crate) use self::usage::{Usage, Use};
