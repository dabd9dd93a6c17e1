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

/// The name of an export that is saved as `.txt`, but would make nonsense as a document a line.
fn other_layout(start: &str) -> Option<&'static str> {
    let is_number = |text: &str| text.trim().parse::<u64>().is_ok();
    let gives_pmid = |line: &str| {
        line.strip_prefix("PMID: ").is_some_and(|rest| is_number(rest.split('[').next().unwrap_or(rest)))
    };
    if start.starts_with("TY  - ") {
        Some("RIS")
    } else if start.starts_with("FN ") && start.contains("\nVR 1") {
        Some("Web of Science's tagged text")
    } else if start.starts_with(|first: char| first.is_ascii_digit()) && start.lines().any(gives_pmid) {
        Some("PubMed's layout for reading")
    } else {
        (!start.is_empty() && start.split_whitespace().all(is_number)).then_some("a list of numbers")
    }
}

impl InputFormat {
    /// Browsers and spreadsheets save anything as `.txt`, so the start of the text overrules that name.
    pub fn of(path: &Path, start: &[u8]) -> Result<Self, Error> {
        let (is_whole, start) = (start.len() < OPENING, start.trim_ascii_start());
        let is_named_text = extension_of(path) == "txt";
        let starts = |openings: &[&str]| openings.iter().any(|opening| start.starts_with(opening.as_bytes()));
        let is_pmid = |line: &[u8]| line.starts_with(b"PMID-");
        let format = match start {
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
        };
        match other_layout(&String::from_utf8_lossy(start)).filter(|_| format == Self::Plain) {
            Some(layout) => Err(Error::OtherLayout { path: path.to_owned(), layout }),
            None => Ok(format),
        }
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
