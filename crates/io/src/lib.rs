//! Opens users' files as text, within limits, and says what is wrong with those that cannot be read.
//!
//! Every reader of records, terms and tables starts here. [`open`] takes care of gzip, character encodings and byte
//! order marks, and gives a stream of UTF-8. [`Lines`] cuts that into lines, and [`XmlRecords`] into the records of
//! an XML file. What the lines or the records mean is left to the caller.
//!
//! ```
//! use medphrase_io::{Lines, TextFile};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("terms.txt");
//! std::fs::write(&path, b"Sj\xf6gren syndrome\r\nheart failure")?;
//!
//! let encoding = Some("windows-1252".parse()?);
//! let mut lines = Lines::open(TextFile { path: &path, encoding })?;
//! assert_eq!(lines.next_line()?, Some((1, "Sjögren syndrome")));
//! assert_eq!(lines.next_line()?, Some((2, "heart failure")));
//! assert_eq!(lines.next_line()?, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Cost
//!
//! Files are streamed, in time linear in their size. An open file takes a few buffers of 64 KiB, and room for one
//! line (at most 8 MiB) or one record (at most [`LARGEST_RECORD`]).

mod cells;
mod encoding;
mod error;
mod gzip;
mod limits;
mod lines;
mod open;
mod xml;

pub use cells::{inert_cell, plain_name, revived_cell};
pub use encoding::{Encoding, UnknownEncoding};
pub use error::SourceError;
pub use limits::{LARGEST_RECORD, LONGEST_WORD, most_inflated};
pub use lines::Lines;
pub use open::{OPENING, TextFile, extension_of, open, open_standard_input};
pub use xml::{Assemble, Tag, XmlFault, XmlRecords};
