//! Parses a file of decisions that has the standard header, and can go on where it stopped.
//!
//! It works on bytes, since a torn line need not be text. A line in the form that this crate writes is read in place,
//! and makes a [`Decision`] only if the caller wants its phrase. Any other line is read as a row of a table.

use std::path::Path;

use medphrase_io::revived_cell;
use medphrase_table::Row;

use crate::cells::{line_end, line_number, row_at, unpadded};
use crate::decision::parents_in;
use crate::header::{COLUMNS, HEADER, is_torn_header};
use crate::minted::MINTED;
use crate::row::{CUT_SHORT, RowReader, could_be_cut_short};
use crate::update::Line;
use crate::{Columns, Decision, Error, MintedId, Update, Verdict, torn};

/// The header must be among this many lines that are not blank.
const LINES_SEARCHED: usize = 50;
const SEPARATORS: [char; 4] = ['\t', ',', ';', '|'];

/// How a file begins.
pub(crate) enum Opening {
    /// With the standard header. The parser is ready for the line after it.
    Header(Box<Parser>),
    /// With nothing, or with a header that a crash tore.
    Blank,
    /// With anything else.
    Other,
}

impl Opening {
    pub fn of(bytes: &[u8]) -> Self {
        let mut is_blank = true;
        let mut lines_seen = 0;
        let mut start = 0;
        while start < bytes.len() && lines_seen < LINES_SEARCHED {
            let end = line_end(bytes, start);
            let line = &bytes[start..end];
            let text = String::from_utf8_lossy(line);
            let is_torn =
                end == bytes.len() && text.len() < HEADER.len() && HEADER.starts_with(&*text);
            let is_abandoned = torn::is_abandoned(line) && HEADER.starts_with(without_tear(&text));
            start = end + 1;
            if is_torn || is_abandoned || unpadded(&text).is_empty() {
                continue;
            }
            let cut_at = |separator| Row::new(0, text.split(separator).map(String::from).collect());
            if text.trim_start_matches('\u{feff}').starts_with(HEADER)
                && let Some(rows) = RowReader::below(&cut_at('\t'))
            {
                return Self::Header(Box::new(Parser { rows, offset: end }));
            }
            if SEPARATORS
                .into_iter()
                .any(|separator| Columns::of(&cut_at(separator)).is_some())
            {
                return Self::Other;
            }
            is_blank = false;
            lines_seen += 1;
        }
        if is_blank { Self::Blank } else { Self::Other }
    }
}

/// What was written of a torn line, without the zeros and the mark that follow it.
fn without_tear(line: &str) -> &str {
    let unmarked = line
        .strip_suffix(CUT_SHORT)
        .and_then(|rest| rest.strip_suffix('\t'))
        .unwrap_or(line);
    unmarked.trim_end_matches('\0')
}

/// A place in the file, with what the lines above it mean for those below.
#[derive(Debug)]
pub(crate) struct Parser {
    rows: RowReader,
    /// The end of the last line that was read. A torn last line lies beyond it.
    offset: usize,
}

/// What a line in the form that this crate writes holds.
enum PlainLine {
    Wanted(Line),
    Unwanted,
}

impl Parser {
    /// Whether it can go on in a file that has grown to `bytes`. It cannot if its last line has grown.
    pub fn can_resume(&self, bytes: &[u8]) -> bool {
        matches!(bytes.get(self.offset), None | Some(b'\n' | b'\r'))
    }

    /// How many columns the header has that holds where it has stopped.
    pub fn width(&self) -> usize {
        self.rows.width
    }

    /// What must be written after `bytes`, which it has read, before another line can follow.
    pub fn closing(&self, bytes: &[u8]) -> String {
        match bytes.last() {
            Some(b'\n' | b'\r') => String::new(),
            _ if self.offset < bytes.len() => torn::closing(),
            _ => "\n".into(),
        }
    }

    /// The lines in the rest of `bytes`, which are those of the file at `path`, on the phrases that are wanted.
    pub fn read_on(
        &mut self,
        path: &Path,
        bytes: &[u8],
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Update, Error> {
        let mut update = Update::default();
        while self.offset + 1 < bytes.len() {
            let start = self.offset + 1;
            let end = line_end(bytes, start);
            let line = &bytes[start..end];
            if end == bytes.len() && (torn::is_torn(line) || is_torn_header(line)) {
                break;
            }
            self.offset = match self.read_plain(line, is_wanted) {
                Some(PlainLine::Wanted(line)) => {
                    update.add(line, &|_| true);
                    end
                }
                Some(PlainLine::Unwanted) => end,
                None if line.is_empty()
                    || torn::is_abandoned(line) && !self.rows.is_whole(line)
                    || is_header_after_zeros(line) =>
                {
                    end
                }
                None => {
                    let failed = |fault| Error::Line {
                        path: path.to_owned(),
                        line: line_number(bytes, start),
                        fault,
                    };
                    let (row, end) = row_at(bytes, start).map_err(|fault| failed(fault.into()))?;
                    if end == bytes.len() && self.rows.ends_in_minted_id(&row) {
                        break;
                    }
                    let is_blank = row.cells.iter().all(String::is_empty);
                    match if is_blank {
                        Ok(None)
                    } else {
                        self.rows.read(&row)
                    } {
                        Ok(Some(line)) => update.add(line, is_wanted),
                        Ok(None) => {}
                        Err(_) if end == bytes.len() && could_be_cut_short(&row) => break,
                        Err(fault) => return Err(failed(fault)),
                    }
                    end
                }
            };
        }
        Ok(update)
    }

    /// Reads a line that needs no interpreting. It gives what [`RowReader::read`] would, in a fraction of the time.
    fn read_plain(&mut self, line: &[u8], is_wanted: &dyn Fn(&str) -> bool) -> Option<PlainLine> {
        if !line.first()?.is_ascii_alphanumeric() || memchr::memchr2(b'"', 0, line).is_some() {
            return None;
        }
        let text = str::from_utf8(line).ok()?;
        let mut cells = [""; COLUMNS.len()];
        let width = self.width();
        let mut start = 0;
        for (column, end) in memchr::memchr_iter(b'\t', line)
            .chain([line.len()])
            .enumerate()
        {
            *cells[..width].get_mut(column)? = &text[start..end];
            start = end + 1;
        }
        let [
            phrase,
            word,
            synonym_of,
            reviewer,
            time,
            note,
            id,
            concept,
            parents,
            label,
            _,
            opinions,
        ] = cells;
        let verdict = Verdict::ALL.into_iter().find(|known| known.name() == word);
        // A label after the id shows that the id is whole.
        let is_minted = word == MINTED && !unpadded(id).is_empty() && !label.is_empty();
        if verdict.is_none() && !is_minted || unpadded(text).ends_with(CUT_SHORT) {
            return None;
        }
        let time = self.rows.read_time(time)?;
        let role = self.rows.role_of(opinions, time)?;
        if !is_wanted(phrase) {
            return Some(PlainLine::Unwanted);
        }
        let phrase = tidied(phrase);
        let label = tidied(label);
        Some(PlainLine::Wanted(match verdict {
            Some(verdict) => Line::Decision(Decision {
                phrase,
                verdict,
                synonym_of: tidied(synonym_of),
                reviewer: tidied(reviewer),
                time,
                note: tidied(note),
                label,
                parents: parents_in(&tidied(parents)),
                concept: tidied(concept),
                role,
            }),
            None => Line::Minted(MintedId {
                phrase,
                id: tidied(id),
                label,
                time,
            }),
        }))
    }
}

/// Whether another copy of the file was joined to a torn line that ends in zeros.
fn is_header_after_zeros(line: &[u8]) -> bool {
    line.strip_suffix(HEADER.as_bytes())
        .is_some_and(|rest| rest.ends_with(&[0]))
}

/// A cell's text, with single spaces between its words.
fn tidied(cell: &str) -> String {
    let mut text = String::with_capacity(cell.len());
    for word in revived_cell(unpadded(cell)).split_whitespace() {
        text.extend([if text.is_empty() { "" } else { " " }, word]);
    }
    text
}
