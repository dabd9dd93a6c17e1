//! The stored result of the `export` stage: the list's order, which rows are new to it, and the sections that the crate
//! `medphrase_catalogue` keeps for the filters. With it, the list can be paged and filtered in place.

mod places;

pub(crate) use medphrase_catalogue::Records;

pub(crate) use self::places::{Catalogue, places_of, write};
pub use self::places::{FORMAT, first_rows};
