//! Files of terms, a term a line.

use std::path::Path;

use medphrase_text::{Lines, SourceError};

use crate::Term;

const BATCH: usize = 16_384;

/// The terms of a plain or gzipped file, in batches. A file without any is an error.
pub fn read_terms(path: &Path) -> Result<impl Iterator<Item = Result<Vec<Term>, SourceError>>, SourceError> {
    let mut lines = Lines::open(path)?;
    let mut next_batch = move || {
        let mut batch = Vec::new();
        while batch.len() < BATCH
            && let Some((number, line)) = lines.next_line()?
        {
            if line.trim().contains('\t') {
                return Err(SourceError::Columns { path: path.to_owned(), line: number });
            }
            batch.extend(term_of(line).map(|text| Term { text, ..Term::default() }));
        }
        Ok(batch)
    };
    let first = next_batch()?;
    if first.is_empty() {
        return Err(SourceError::Empty { path: path.to_owned() });
    }
    let rest = std::iter::from_fn(move || {
        next_batch().map(|batch| (!batch.is_empty()).then_some(batch)).transpose()
    });
    Ok(std::iter::once(Ok(first)).chain(rest))
}

/// A spreadsheet that saves one column quotes the terms with commas, and may add empty cells.
fn term_of(line: &str) -> Option<String> {
    // Joined files have byte order marks in the middle, and pasted terms have spaces of no width.
    let line = line.replace(['\u{feff}', '\u{200b}', '\u{ad}'], "");
    let cell = line.trim().trim_end_matches([',', ';', '.']);
    let quoted = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let term = quoted.map_or_else(|| cell.to_owned(), |inside| inside.replace("\"\"", "\""));
    (!term.trim().is_empty()).then_some(term)
}
