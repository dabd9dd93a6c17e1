//! The file: tab-separated, a decision a line. Writers take turns by a lock, and sync before they return.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use medphrase_store::IoContext;
use medphrase_table::Row;
use medphrase_text::{SourceError, inert_cell};

use crate::{Columns, Decision, Error, Verdict};

const HEADER: &str = "phrase\tdecision\tsynonym_of\treviewer\ttime\tnote";
/// Ends a line that a crash left unfinished, and that was therefore never confirmed.
const CUT_SHORT: &str = "[cut short]";
/// What version control leaves around both sides of a merge. Both are wanted.
const MERGE_MARKS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// Makes the file, if there is none.
pub fn create(path: &Path) -> Result<(), Error> {
    if path.exists() { Ok(()) } else { append(path, |_| Ok::<_, Error>(Vec::new())) }
}

/// Every line of the file. One that is absent has none.
pub fn read(path: &Path) -> Result<Vec<Decision>, Error> {
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        file => file.trying_to("read", path)?,
    };
    file.lock_shared().trying_to("lock", path)?;
    Ok(parse(path, &file)?.0)
}

/// Adds what `choose` makes of the lines so far. No other writer comes between, and it is all kept or none.
pub fn append<E: From<Error>>(
    path: &Path,
    choose: impl FnOnce(&[Decision]) -> Result<Vec<Decision>, E>,
) -> Result<(), E> {
    let file = open_locked(path)?;
    let (existing, mut text) = parse(path, &file)?;
    for Decision { phrase, verdict, synonym_of, reviewer, time, note } in choose(&existing)? {
        let [phrase, synonym_of, reviewer, note] =
            [phrase, synonym_of, reviewer, note].map(|cell| inert_cell(&cell));
        text += &format!("{phrase}\t{verdict}\t{synonym_of}\t{reviewer}\t{time:.6}\t{note}\n");
    }
    Ok(write(path, &file, &text)?)
}

fn open_locked(path: &Path) -> Result<File, Error> {
    let folder = path.parent().unwrap_or(Path::new(""));
    std::fs::create_dir_all(folder).trying_to("create", folder)?;
    let file = File::options().read(true).append(true).create(true).open(path).trying_to("write", path)?;
    file.lock().trying_to("lock", path)?;
    Ok(file)
}

fn write(path: &Path, mut file: &File, text: &str) -> Result<(), Error> {
    let (length, lines) = (file.metadata().trying_to("read", path)?.len(), BufReader::new(file).split(b'\n'));
    let is_header =
        |line: Vec<u8>| String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').starts_with(HEADER);
    let header = if length == 0 { format!("{HEADER}\n") } else { String::new() };
    if length > 0 && !text.is_empty() && !lines.take(50).map_while(Result::ok).any(is_header) {
        return Err(Error::Rearranged(path.to_owned()));
    }
    let written = file.write_all((header + text).as_bytes()).and_then(|()| file.sync_all());
    // If this fails too, the next reader passes over the unfinished line.
    Ok(written.inspect_err(|_| drop(file.set_len(length))).trying_to("write", path)?)
}

/// The decisions, and what must be written before another line can follow.
fn parse(path: &Path, file: &File) -> Result<(Vec<Decision>, String), Error> {
    let tables = match medphrase_table::read(path, Columns::WANTED, |row| Columns::of(row).is_some()) {
        Err(medphrase_table::Error::Source(SourceError::Empty { .. })) => Vec::new(),
        tables => tables?,
    };
    let (length, mut last) = (file.metadata().trying_to("read", path)?.len(), [b'\n']);
    file.read_at(&mut last, length.saturating_sub(1)).trying_to("read", path)?;
    let (is_ended, mut decisions) = (matches!(last, [b'\n' | b'\r' | 0]), Vec::<Decision>::new());
    for table in tables {
        let Some(columns) = Columns::of(&table.header) else { continue };
        let (time_column, mut rows) = (table.header.column(&["time"]), table.rows.peekable());
        let mut latest = Timestamp::default();
        while let Some(row) = rows.next().transpose()? {
            match read_line(&columns, &row, row.cell(time_column), latest) {
                Ok(None) => {}
                Ok(Some(decision)) => {
                    latest = latest.max(decision.time);
                    decisions.push(decision);
                }
                Err(_) if !is_ended && rows.peek().is_none() && could_be_cut_short(&row) => {
                    return Ok((decisions, format!("\t{CUT_SHORT}\n")));
                }
                Err(fault) => return Err(Error::Line { path: path.to_owned(), line: row.line, fault }),
            }
        }
    }
    Ok((decisions, if is_ended { "" } else { "\n" }.into()))
}

/// Whether a row begins as our lines do, as opposed to being mistyped.
fn could_be_cut_short(row: &Row) -> bool {
    let mut verdicts = Verdict::JUDGEMENTS.iter().chain(&[Verdict::Undo]);
    verdicts.any(|verdict| verdict.name().starts_with(row.cell(Some(1))))
}

/// A line without a time, as people add them, comes just after the `latest` above it.
fn read_line(
    columns: &Columns,
    row: &Row,
    time: &str,
    latest: Timestamp,
) -> Result<Option<Decision>, String> {
    let is_mark = MERGE_MARKS.iter().any(|mark| row.cells[0].starts_with(mark));
    if is_mark || row.cells.last().is_some_and(|cell| cell == CUT_SHORT) || Columns::of(row).is_some() {
        return Ok(None);
    }
    let decision = columns.read(row)?.ok_or("there is no decision; a tab must part it from the phrase")?;
    let in_utc = |_| TimeZone::UTC.to_timestamp(time.parse::<DateTime>()?);
    match if time.is_empty() {
        latest.checked_add(SignedDuration::from_micros(1))
    } else {
        time.parse().or_else(in_utc)
    } {
        Ok(time) => Ok(Some(Decision { time, ..decision })),
        Err(_) => Err(format!("`{time:.40}` is not a time such as 2030-01-31T09:00:00Z")),
    }
}
