//! The formats of known terms, and how they are told apart.

mod list;
mod mesh_ascii;
mod mesh_xml;
mod obo;
mod stanza;
mod table;
mod umls;

use std::io::BufRead;
use std::path::Path;
use std::sync::Arc;

use medphrase_text::{LONGEST_WORD, Lines, SourceError};
use serde::{Deserialize, Serialize};

pub use self::umls::{Suppressed, UmlsFilter, is_umls_companion, is_umls_terms, semantic_types_beside};
use crate::{Error, Term};

const BATCH: usize = 16_384;
/// A format shows itself within this many lines.
const OPENING_LINES: usize = 50;

/// Adds the terms of the next row or record, if it has any, and returns whether there was one.
type Step = Box<dyn FnMut(&mut Vec<Term>) -> Result<bool, Error> + Send>;
type Text = Lines<Box<dyn BufRead + Send>>;

/// What the user says of how files of terms are to be read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    /// The header of the terms in a table, in place of the usual ones.
    pub column: Option<String>,
    /// Which rows of UMLS count.
    pub umls: UmlsFilter,
}

fn open(path: &Path, reading: &Reading) -> Result<Step, Error> {
    if medphrase_table::is_workbook(path) {
        return table::workbook(path, reading);
    }
    let mut source = medphrase_text::open(path, Arc::default())?;
    let start =
        String::from_utf8_lossy(source.fill_buf().map_err(|cause| SourceError::reading(path, cause))?)
            .replace("\r\n", "\n");
    let opening = Vec::from_iter(
        start.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).take(OPENING_LINES),
    );
    let (first, any) = (opening.first().copied().unwrap_or_default(), |test: fn(&str) -> bool| {
        opening.iter().any(|line| test(line))
    });
    if ["<?xml", "<!", "<Descriptor", "<Supplemental", "<Qualifier", "<Pubmed"]
        .iter()
        .any(|tag| first.starts_with(tag))
    {
        return Ok(mesh_xml::read(source, path));
    }
    if ["PMID-", "{\"", "[{", "@prefix", "<rdf:"].iter().any(|start| first.starts_with(start))
        || matches!(first, "{" | "[")
    {
        return Err(Error::UnknownFormat(path.to_owned()));
    }
    let lines = Lines::new(source, path);
    if any(|line| line == mesh_ascii::NEW_RECORD) {
        Ok(mesh_ascii::read(lines, path))
    } else if any(|line| line.starts_with("format-version:") || line == "[Term]") {
        Ok(obo::read(lines, path))
    } else if umls::is_row(first) || medphrase_text::extension_of(path) == "rrf" {
        umls::read(lines, path, &reading.umls)
    } else {
        table::or_list(lines, path, &opening, reading)
    }
}

/// Makes a term the same in every format, and returns whether anything is left of it.
fn tidy(term: &mut Term) -> bool {
    // Joined files have byte order marks in the middle, and pasted terms have spaces of no width.
    if !term.text.is_ascii() {
        term.text.retain(|letter| !matches!(letter, '\u{feff}' | '\u{200b}' | '\u{ad}'));
    }
    let trimmed = term.text.trim().trim_end_matches([',', ';', '.']);
    if trimmed.len() < term.text.len() {
        term.text = trimmed.into();
    }
    !term.text.is_empty()
}

/// The terms of a file in any format, plain or gzipped, in batches. A file without any is an error.
pub fn read_terms(
    path: &Path,
    reading: &Reading,
) -> Result<impl Iterator<Item = Result<Vec<Term>, Error>> + Send + use<>, Error> {
    let (mut step, path, mut goes_on, mut count) = (open(path, reading)?, path.to_owned(), true, 0);
    Ok(std::iter::from_fn(move || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        let mut fill = || {
            while batch.len() < BATCH && bytes < 256 * BATCH {
                let before = batch.len();
                if !step(&mut batch)? {
                    return Ok(false);
                }
                bytes += batch[before..].iter().map(|term| term.text.len() + term.id.len()).sum::<usize>();
            }
            Ok(true)
        };
        let filled = goes_on.then(&mut fill)?;
        batch.retain_mut(tidy);
        (goes_on, count) = (matches!(filled, Ok(true)), count + batch.len());
        Some(filled.and_then(|_| match batch.iter().find(|term| term.text.len() > LONGEST_WORD) {
            Some(term) => Err(Error::TermTooLong { path: path.clone(), start: term.text.clone() }),
            None if !goes_on && count == 0 => Err(Error::NoTerms(path.clone())),
            None => Ok(batch),
        }))
    }))
}
