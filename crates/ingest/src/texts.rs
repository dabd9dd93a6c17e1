//! Gives the records of a file as text, one at a time, to a caller that makes no segment of them.

use std::io::{self, BufRead, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use medphrase_io::{SourceError, TextFile};
use medphrase_store::{Advance, IoContext};

use crate::error::Error;
use crate::formats::{self, InputFormat};
use crate::read_ahead::ReadAhead;
use crate::record::Entry;
use crate::remark::Remark;

/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

/// A record's text, as a run would read it.
pub struct RecordText {
    /// Its PMID or, failing that, what stands under `id` in a table or in JSON.
    pub id: Option<String>,
    /// Without a PMID, its line in the file.
    pub line: u64,
    /// Its title.
    pub title: String,
    /// The sections of its abstract. Like the title, they may hold a [`BOUNDARY`](medphrase_text::BOUNDARY).
    pub sections: Vec<String>,
    /// Whether it is a line of plain text, which is taken as it is.
    pub is_verbatim: bool,
}

/// What [`read_texts`] finds.
pub enum Found {
    /// A record. One that a later one revises or deletes is given too.
    Text(RecordText),
    /// A doubt about the file.
    Remark(Remark),
}

/// Reads a file or a pipe, for as long as `visit` answers `true`. `advance` is called with the bytes that were read.
pub fn read_texts(
    file: TextFile,
    advance: Advance,
    visit: &mut dyn FnMut(Found) -> bool,
) -> Result<(), Error> {
    let consumed = Arc::new(AtomicU64::new(0));
    let mut copy = None;
    let is_standard_input = file.path == Path::new(STANDARD_INPUT);
    let mut file = if is_standard_input {
        TextFile {
            path: Path::new("standard input"),
            ..file
        }
    } else {
        file
    };
    let (format, source) = if is_standard_input || !file.path.is_file() {
        let mut source = match is_standard_input {
            true => medphrase_io::open_standard_input(file)?,
            false => medphrase_io::open(file, Arc::default())?,
        };
        let Some(format) = format_of_stream(file.path, &mut source, &mut copy)? else {
            return Ok(());
        };
        (format, source)
    } else {
        formats::open(file, Arc::clone(&consumed))?
    };
    if let (InputFormat::Table, Some(copy)) = (format, &copy) {
        file = copy.path().into();
    }

    let mut name = None;
    let mut emit = |entry| {
        let found = match entry {
            Entry::Record(record) => Found::Text(RecordText {
                id: name
                    .take()
                    .or_else(|| (record.version > 0).then(|| record.id.to_string())),
                line: record.id,
                title: record.title,
                sections: record.sections,
                is_verbatim: format == InputFormat::Plain,
            }),
            Entry::Name(given) => {
                name = Some(given).filter(|given| !given.is_empty());
                return Ok(());
            }
            // These two matter only where one record may replace another.
            Entry::Deletion(_) | Entry::Remark(Remark::IdsTakenForPmids) => return Ok(()),
            Entry::Remark(remark) => Found::Remark(remark),
        };
        if consumed.load(Relaxed) > 0 {
            advance(consumed.swap(0, Relaxed));
        }
        if visit(found) {
            Ok(())
        } else {
            Err(Error::Stopped)
        }
    };
    // Reading a pipe ahead would hold its records back until a whole chunk had come.
    let read = match format == InputFormat::Table || copy.is_some() {
        true => formats::read(format, source, file, &mut emit),
        false => thread::scope(|scope| {
            formats::read(format, ReadAhead::spawn(scope, source), file, &mut emit)
        }),
    };
    match read {
        Err(Error::Stopped) => Ok(()),
        read => read,
    }
}

/// The format of a stream, unless it is empty.
///
/// Telling a format and reading a table both open the file anew, which a stream does not allow. So its start is put in
/// a temporary `copy`, and a table's rest is too.
fn format_of_stream(
    name: &Path,
    source: &mut dyn BufRead,
    copy: &mut Option<tempfile::NamedTempFile>,
) -> Result<Option<InputFormat>, Error> {
    let start = source
        .fill_buf()
        .map_err(|cause| SourceError::reading(name, cause))?
        .to_vec();
    if start.trim_ascii().is_empty() && start.len() < medphrase_io::OPENING {
        return Ok(None);
    }
    // Whatever is in no other format is plain text, as it is in a file with this ending.
    let created = tempfile::Builder::new()
        .prefix("stream-")
        .suffix(".txt")
        .tempfile();
    let copy = copy.insert(created.trying_to("write in", &std::env::temp_dir())?);
    let path = copy.path().to_owned();
    copy.write_all(&start).trying_to("write", &path)?;
    let format = match formats::detect((&path).into(), &start) {
        Err(Error::OtherLayout { layout, .. }) => {
            return Err(Error::OtherLayout {
                path: name.into(),
                layout,
            });
        }
        format => format?,
    };
    if format == InputFormat::Table {
        source.consume(start.len());
        io::copy(source, copy).trying_to("copy", name)?;
    }
    Ok(Some(format))
}
