//! Tables of text.

use std::io::{self, BufRead, Cursor, Read};
use std::path::{Path, PathBuf};

use medphrase_text::{Lines, SourceError};

use crate::{Error, ROWS_SEARCHED, Row, Table};

const SEPARATORS: [u8; 4] = *b"\t,;|";
/// A row that takes more than this many bytes has run away behind a quotation mark.
const LONGEST_ROW: usize = medphrase_text::LARGEST_RECORD;

/// Text that is checked as all users' text is, and whose lines all end in a line feed.
struct Checked {
    lines: Lines<Box<dyn BufRead + Send>>,
    batch: Cursor<String>,
    /// How many bytes were read since the last row ended.
    in_row: usize,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.batch.fill_buf()?.is_empty() && self.in_row <= LONGEST_ROW {
            let batch = self.lines.next_batch(1).map_err(io::Error::other)?;
            self.batch = Cursor::new(batch.unwrap_or_default().1);
        }
        self.batch.read(buffer).inspect(|length| self.in_row += length)
    }
}

struct Rows {
    path: PathBuf,
    reader: csv::Reader<Checked>,
    record: csv::StringRecord,
    separator: u8,
}

impl Rows {
    fn open(path: &Path, separator: u8) -> Result<Self, Error> {
        let text = Checked { lines: Lines::open(path)?, batch: Cursor::default(), in_row: 0 };
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(text);
        Ok(Self { path: path.to_owned(), reader, record: csv::StringRecord::new(), separator })
    }

    fn next_row(&mut self) -> Result<Option<Row>, Error> {
        while self.reader.read_record(&mut self.record).map_err(|fault| source_error(&self.path, fault))? {
            let (text, length) = (self.record.as_slice(), std::mem::take(&mut self.reader.get_mut().in_row));
            let (breaks, ran_out) =
                (text.matches('\n').count() as u64, self.reader.is_done() || length > LONGEST_ROW);
            let line = self.reader.position().line() - breaks - u64::from(!ran_out);
            let swallowed_a_row = self.separator == b'\t' && breaks > 0 && text.contains('\t');
            if ran_out && breaks > 0 || swallowed_a_row {
                return Err(Error::OpenQuote { path: self.path.clone(), line });
            }
            if let Some(row) = Row::new(line, &self.record) {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }
}

fn source_error(path: &Path, fault: csv::Error) -> SourceError {
    let cause = match fault.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    };
    cause.downcast().unwrap_or_else(|cause| SourceError::Unreadable { path: path.to_owned(), cause })
}

pub(crate) fn read(path: &Path, is_header: &mut dyn FnMut(&Row) -> bool) -> Result<Option<Table>, Error> {
    let mut readings = Vec::new();
    for separator in SEPARATORS {
        let mut rows = Rows::open(path, separator)?;
        for _ in 0..ROWS_SEARCHED {
            match rows.next_row() {
                Ok(Some(row)) if is_header(&row) => {
                    readings.push((row, rows));
                    break;
                }
                Ok(Some(_)) => {}
                // Under the wrong separator, quotation marks need not match.
                Ok(None) | Err(Error::OpenQuote { .. }) => break,
                Err(error) => return Err(error),
            }
        }
    }
    let best = readings.into_iter().min_by_key(|(header, _)| (header.line, usize::MAX - header.cells.len()));
    Ok(best.map(|(header, mut rows)| Table {
        sheet: None,
        header,
        rows: Box::new(std::iter::from_fn(move || rows.next_row().transpose())),
    }))
}
