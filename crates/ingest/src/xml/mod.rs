//! MEDLINE XML, as a stream of records and deletions. The DTD is never loaded.

mod assemble;
mod path;

use std::io::{self, BufRead, Read};
use std::path::Path;
use std::sync::Arc;

use medphrase_text::SourceError;
use quick_xml::Reader;
use quick_xml::events::Event;

use self::assemble::Assembler;
use crate::record::Entry;
use crate::{Error, XmlFault};

/// The largest real record, with over 5,000 authors, takes about 3 MiB.
const RECORD_MIB: u64 = 32;

pub(crate) fn read(
    source: impl BufRead,
    path: &Path,
    emit: &mut dyn FnMut(Entry) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut reader = Reader::from_reader(source.take(RECORD_MIB << 20));
    let (mut assembler, mut buffer) = (Assembler::default(), Vec::new());
    let fault = loop {
        buffer.clear();
        let outcome = match reader.read_event_into(&mut buffer) {
            Ok(Event::Eof) if assembler.is_complete() && reader.get_ref().limit() > 0 => return Ok(()),
            Ok(Event::Eof) | Err(_) if reader.get_ref().limit() == 0 => Err(XmlFault::TooLarge(RECORD_MIB)),
            Ok(event) => assembler.take(&event),
            Err(quick_xml::Error::Io(cause)) => {
                let cause = Arc::try_unwrap(cause).unwrap_or_else(io::Error::other);
                return Err(SourceError::reading(path, cause).into());
            }
            Err(quick_xml::Error::Encoding(_)) => Err(XmlFault::NotText),
            Err(_) if reader.get_mut().fill_buf().is_ok_and(<[u8]>::is_empty) => Err(XmlFault::Unclosed),
            Err(malformed) => Err(malformed.into()),
        };
        match outcome {
            Ok(None) => {}
            Ok(Some(entry)) => {
                reader.get_mut().set_limit(RECORD_MIB << 20);
                emit(entry)?;
            }
            Err(fault) => break fault,
        }
    };
    Err(locate(path, reader.buffer_position(), fault).unwrap_or_else(Error::from))
}

/// Reads the file again to turn an offset into a line and a column, so that sound files pay nothing for them.
fn locate(path: &Path, offset: u64, fault: XmlFault) -> Result<Error, SourceError> {
    let failed = |cause| SourceError::reading(path, cause);
    let mut before = medphrase_text::open(path, Arc::default())?.take(offset);
    let (mut line, mut column) = (1, 1);
    loop {
        let bytes = before.fill_buf().map_err(failed)?;
        let length = bytes.len();
        if length == 0 {
            break;
        }
        line += memchr::memchr_iter(b'\n', bytes).count() as u64;
        column = memchr::memrchr(b'\n', bytes).map_or(column + length, |at| length - at);
        before.consume(length);
    }
    if !matches!(fault, XmlFault::TooLarge(_) | XmlFault::TooDeep(_)) {
        // Damage in a gzip file garbles the XML long before the checksum tells the real cause.
        io::copy(&mut before.into_inner(), &mut io::sink()).map_err(failed)?;
    }
    Ok(Error::Xml { path: path.to_owned(), line, column: column as u64, fault })
}
