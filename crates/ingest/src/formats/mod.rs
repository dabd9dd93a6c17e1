//! The formats of records. Each reader turns a file into entries, and `detect` says which reader a file needs.
//!
//! A new format is a file here, a variant of [`InputFormat`], and a rule in `detect`.

mod detect;
mod draft;
mod field;
mod format;
mod json;
mod markup;
mod plain;
mod pubtator;
mod table;
mod tagged;
mod unread;
mod xml;

use std::io::BufRead;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use medphrase_io::{SourceError, TextFile};

pub(crate) use self::detect::detect;
pub(crate) use self::format::InputFormat;
use crate::error::Error;
use crate::record::Emit;

/// A file's format, and its text. The bytes of the file are added to `consumed` as they are read.
pub(crate) fn open(
    file: TextFile,
    consumed: Arc<AtomicU64>,
) -> Result<(InputFormat, Box<dyn BufRead + Send>), Error> {
    if medphrase_table::is_workbook(file.path) {
        return Ok((InputFormat::Table, Box::new(std::io::empty())));
    }
    let mut source = medphrase_io::open(file, consumed)?;
    let start = source
        .fill_buf()
        .map_err(|cause| SourceError::reading(file.path, cause))?;
    Ok((detect(file, start)?, source))
}

/// Reads `source`, which is the text of `file`. A table is opened anew, since its separator is found by trying.
pub(crate) fn read(
    format: InputFormat,
    source: impl BufRead,
    file: TextFile,
    emit: Emit,
) -> Result<(), Error> {
    let path = file.path;
    match format {
        InputFormat::Xml => xml::read(source, path, emit),
        InputFormat::Medline => tagged::medline::read(source, path, emit),
        InputFormat::Ris => tagged::ris::read(source, path, emit),
        InputFormat::WebOfScience => tagged::web_of_science::read(source, path, emit),
        InputFormat::EndNote => tagged::endnote::read(source, path, emit),
        InputFormat::PubTator => pubtator::read(source, path, emit),
        InputFormat::JsonLines => json::read(source, path, emit),
        InputFormat::Table => table::read(file, emit),
        InputFormat::Plain => plain::read(source, path, emit),
    }
}
