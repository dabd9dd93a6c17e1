//! Tables as people save them: with any usual separator or as a workbook, and perhaps a title above the header.
//!
//! The caller says what a header looks like, which also settles the separator. Text is streamed, in time linear in
//! its size. A workbook is held in memory.

mod delimited;
mod workbook;

use std::path::{Path, PathBuf};

use medphrase_text::{SourceError, extension_of, plain_name};

/// The header must be among this many rows.
const ROWS_SEARCHED: usize = 50;
const ROWS_AFTER_A_TITLE: usize = 8;

/// Why a table could not be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error("{} is not a sound workbook ({cause}); save it again, as xlsx or CSV", path.display())]
    Workbook { path: PathBuf, cause: String },
    #[error("{}, line {line}: a cell opens with a quotation mark that is not closed", path.display())]
    OpenQuote { path: PathBuf, line: u64 },
    #[error("{}, line {line}: the row has more cells than the header; put a cell that holds the separator in quotation marks", path.display())]
    Overfull { path: PathBuf, line: u64 },
    #[error("{} inflates beyond the limit of a workbook; if it is sound, save it as CSV", .0.display())]
    Inflation(PathBuf),
    #[error("{} has no header with {wanted}; its columns are: {}", path.display(), found.join(", "))]
    NoHeader { path: PathBuf, wanted: String, found: Vec<String> },
}

/// A row that is not empty.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Its line, or its number in a sheet, from 1.
    pub line: u64,
    /// Its cells, without padding.
    pub cells: Vec<String>,
}

impl Row {
    fn new<T: AsRef<str>>(line: u64, cells: impl IntoIterator<Item = T>) -> Option<Self> {
        let is_padding = |letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}');
        let cells: Vec<String> =
            cells.into_iter().map(|cell| cell.as_ref().trim_matches(is_padding).into()).collect();
        cells.iter().any(|cell| !cell.is_empty()).then_some(Self { line, cells })
    }

    /// The cell in a column, which is empty if there is none.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }

    /// The columns in which it holds one of these names, in any letter case and spacing.
    pub fn columns(&self, names: &[&str]) -> Vec<usize> {
        let names: Vec<String> = names.iter().map(|name| plain_name(name)).collect();
        (0..self.cells.len()).filter(|&column| names.contains(&plain_name(&self.cells[column]))).collect()
    }

    /// The first column of the first of these names that it holds.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.columns(&[name]).first().copied())
    }
}

/// A file of text, or a sheet of a workbook.
pub struct Table {
    /// The name of the sheet, if it is one.
    pub sheet: Option<String>,
    /// Its header.
    pub header: Row,
    /// The rows below that.
    pub rows: Box<dyn Iterator<Item = Result<Row, Error>> + Send>,
}

impl Table {
    /// Lines above a header, such as `Title:,My search`, may look like one. This takes instead any of the next few rows
    /// that names more columns, by the count of `named`, which is 0 for what is no header.
    pub fn with_best_header(mut self, named: impl Fn(&Row) -> usize) -> Self {
        let merit = |row: &Row| {
            (2 * named(row)).saturating_sub(usize::from(row.cells.iter().any(|cell| cell.ends_with(':'))))
        };
        let mut next = Vec::from_iter(self.rows.by_ref().take(ROWS_AFTER_A_TITLE));
        let mut skipped = 0;
        for (place, row) in next.iter().enumerate() {
            if let Some(row) = row.as_ref().ok().filter(|row| merit(row) > merit(&self.header)) {
                (self.header, skipped) = (row.clone(), place + 1);
            }
        }
        Self { rows: Box::new(next.split_off(skipped).into_iter().chain(self.rows)), ..self }
    }

    /// The next row that is not the header again. A line of text with more cells than the header has lost some
    /// quotation marks, so which cell is which is unknown.
    pub fn next_row(&mut self, path: &Path) -> Result<Option<Row>, Error> {
        let header = &self.header.cells;
        let is_header = |row: &Row| {
            row.cells.len() == header.len()
                && row.cells.iter().zip(header).all(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        match self.rows.find(|row| !row.as_ref().is_ok_and(is_header)).transpose()? {
            Some(row)
                if self.sheet.is_none()
                    && row.cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) =>
            {
                Err(Error::Overfull { path: path.to_owned(), line: row.line })
            }
            row => Ok(row),
        }
    }
}

/// Whether a file's name says that it is a table of text.
pub fn is_named_table(path: &Path) -> bool {
    matches!(extension_of(path).as_str(), "csv" | "tsv" | "tab")
}

/// Whether a file is a workbook, as opposed to text.
pub fn is_workbook(path: &Path) -> bool {
    let mut start = [0; 4];
    let read =
        std::fs::File::open(path).and_then(|mut file| std::io::Read::read_exact(&mut file, &mut start));
    read.is_ok() && matches!(&start, b"PK\x03\x04" | b"\xd0\xcf\x11\xe0")
}

/// The tables of a file that have a header. There is at least one. `wanted` describes a header, for the error.
pub fn read(path: &Path, wanted: &str, is_header: impl Fn(&Row) -> bool) -> Result<Vec<Table>, Error> {
    // The fullest row of short cells near the top is most likely what the user takes for the header.
    let mut fullest = Row::default();
    let mut is_header = |row: &Row| {
        if row.cells.len() > fullest.cells.len()
            && (fullest.cells.is_empty() || row.cells.iter().all(|cell| cell.len() < 40))
        {
            fullest = row.clone();
        }
        is_header(row)
    };
    let tables = match is_workbook(path) {
        true => workbook::read(path, &mut is_header)?,
        false => Vec::from_iter(delimited::read(path, &mut is_header)?),
    };
    let found = Vec::from_iter(fullest.cells.iter().take(40).map(|cell| format!("`{cell:.40}`")));
    match (tables.is_empty(), found.is_empty()) {
        (false, _) => Ok(tables),
        (true, true) => Err(SourceError::Empty { path: path.to_owned() }.into()),
        (true, false) => Err(Error::NoHeader { path: path.to_owned(), wanted: wanted.into(), found }),
    }
}
