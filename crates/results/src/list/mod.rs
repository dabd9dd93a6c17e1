//! A finished list, open for review. `open` has the type, and each other file adds one kind of question to it.

mod concepts;
mod dossier;
mod files;
mod filter;
mod known_rows;
mod nearest;
mod neighbours;
mod open;
mod prepared;
mod recent_lines;
mod request;
mod selected;
mod unlisted;
mod years;

pub use self::concepts::Meaning;
pub use self::dossier::{Dossier, Heading};
pub use self::filter::Filter;
pub use self::neighbours::Neighbour;
pub use self::open::{Entry, List};
pub use self::request::TermRequest;
pub use self::selected::Selected;
pub use self::unlisted::Unlisted;
