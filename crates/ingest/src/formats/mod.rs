//! The formats of records, and how they are told apart.

mod fields;
mod json;
mod plain;
mod table;
mod tagged;
mod xml;

use std::io::BufRead;
use std::path::Path;

use medphrase_text::{OPENING, SourceError, extension_of};

use crate::Error;
use crate::record::Entry;

type Emit<'a> = &'a mut dyn FnMut(Entry) -> Result<(), Error>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum InputFormat {
    Xml,
    Tagged,
    JsonLines,
    Table,
    Plain,
}

impl InputFormat {
    /// Browsers and spreadsheets save anything as `.txt`, so the start of the text overrules that name.
    pub fn of(path: &Path, start: &[u8]) -> Result<Self, Error> {
        let (is_whole, start) = (start.len() < OPENING, start.trim_ascii_start());
        let is_named_text = extension_of(path) == "txt";
        let starts = |openings: &[&str]| openings.iter().any(|opening| start.starts_with(opening.as_bytes()));
        let is_pmid = |line: &[u8]| line.starts_with(b"PMID-");
        Ok(match start {
            [] if is_whole => return Err(SourceError::Empty { path: path.to_owned() }.into()),
            [b'<', ..] if !is_named_text || starts(&["<?xml", "<!DOCTYPE", "<Pubmed", "<Medline"]) => {
                Self::Xml
            }
            [b'{', rest @ ..] if !is_named_text || rest.trim_ascii_start().starts_with(b"\"") => {
                Self::JsonLines
            }
            _ if start.split(|byte| b"\r\n".contains(byte)).take(tagged::LINES_ABOVE).any(is_pmid) => {
                Self::Tagged
            }
            _ if medphrase_table::is_named_table(path) || table::is_surely_one(path) => Self::Table,
            _ if is_named_text => Self::Plain,
            _ => return Err(Error::UnknownFormat { path: path.to_owned() }),
        })
    }

    /// A table is opened anew, since its separator is found by trying.
    pub fn read(self, source: impl BufRead, path: &Path, emit: Emit) -> Result<(), Error> {
        match self {
            Self::Xml => xml::read(source, path, emit),
            Self::Tagged => tagged::read(source, path, emit),
            Self::JsonLines => json::read(source, path, emit),
            Self::Table => table::read(path, emit),
            Self::Plain => plain::read(source, path, emit),
        }
    }
}
