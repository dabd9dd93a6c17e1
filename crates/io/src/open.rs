//! Turns a path into a stream of UTF-8. Every reader of a user's text file gets its bytes from here.
//!
//! The steps are to inflate the file if it is gzipped, to refuse it if its first bytes show an archive or a document,
//! to decode it, and to refuse it if it is a web page.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::events::Event;

use crate::encoding::{Encoding, UnknownEncoding};
use crate::error::SourceError;
use crate::gzip::{self, CountedFile, Inflated};

const BUFFER_BYTES: usize = 1 << 16;
/// The first `fill_buf` of a file gives this many bytes, if it has them.
pub const OPENING: usize = 1 << 16;
/// A file's signature and its XML declaration lie within this many bytes.
const SIGNATURE_BYTES: u64 = 1024;

/// How a web page begins, in lower case, unless it begins with `<html`.
const HTML_DOCTYPE: &[u8] = b"<!doctype html";

/// Each kind of archive, with the offset and the bytes of its signature.
const ARCHIVES: [(&str, usize, &[u8]); 9] = [
    ("a zip archive", 0, b"PK\x03\x04"),
    ("a tar archive", 257, b"ustar\0"),
    ("a tar archive", 257, b"ustar  \0"),
    ("a 7z archive", 0, b"7z\xbc\xaf\x27\x1c"),
    ("a RAR archive", 0, b"Rar!\x1a\x07"),
    ("compressed with xz", 0, b"\xfd7zXZ\0"),
    ("compressed with bzip2", 4, b"1AY&SY"),
    ("compressed with zstd", 0, b"\x28\xb5\x2f\xfd"),
    ("gzipped twice", 0, &gzip::MAGIC),
];
/// Each kind of document that is not read, with the bytes that it begins with.
const DOCUMENTS: [(&str, &[u8]); 3] = [
    ("a PDF document", b"%PDF-"),
    ("an RTF document", b"{\\rtf"),
    ("a Parquet table", b"PAR1\x15"),
];

/// A user's file, with the encoding that they named for it. A bare path converts to one.
#[derive(Clone, Copy, Debug)]
pub struct TextFile<'a> {
    /// Where it is.
    pub path: &'a Path,
    /// `None` is UTF-8. A byte order mark or an XML declaration overrules it.
    pub encoding: Option<Encoding>,
}

impl<'a> From<&'a Path> for TextFile<'a> {
    fn from(path: &'a Path) -> Self {
        Self {
            path,
            encoding: None,
        }
    }
}

impl<'a> From<&'a PathBuf> for TextFile<'a> {
    fn from(path: &'a PathBuf) -> Self {
        path.as_path().into()
    }
}

/// How a file's name ends, in lower case and before any `.gz`.
pub fn extension_of(path: &Path) -> String {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    name.trim_end_matches(".gz")
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
        .into()
}

/// Opens a plain or gzipped file as UTF-8, and refuses an archive, a document or a web page, saying which it is. The
/// file's bytes are added to `consumed` as they are read.
pub fn open<'a>(
    file: impl Into<TextFile<'a>>,
    consumed: Arc<AtomicU64>,
) -> Result<Box<dyn BufRead + Send>, SourceError> {
    let file = file.into();
    decode(File::open(file.path), file, consumed)
}

/// The same for standard input. The path is only its name in messages.
pub fn open_standard_input(name: TextFile) -> Result<Box<dyn BufRead + Send>, SourceError> {
    decode(
        io::stdin().as_fd().try_clone_to_owned().map(File::from),
        name,
        Arc::default(),
    )
}

fn decode(
    opened: io::Result<File>,
    TextFile { path, encoding }: TextFile,
    consumed: Arc<AtomicU64>,
) -> Result<Box<dyn BufRead + Send>, SourceError> {
    let failed = |cause| SourceError::reading(path, cause);
    let mut file = BufReader::with_capacity(
        BUFFER_BYTES,
        CountedFile::new(opened.map_err(failed)?, consumed),
    );
    let is_gzipped = file.fill_buf().map_err(failed)?.starts_with(&gzip::MAGIC);
    let mut bytes: Box<dyn Read + Send> = if is_gzipped {
        Box::new(Inflated::new(file))
    } else {
        Box::new(file)
    };

    let mut signature = Vec::new();
    bytes
        .by_ref()
        .take(SIGNATURE_BYTES)
        .read_to_end(&mut signature)
        .map_err(failed)?;
    refuse_by_signature(path, &signature)?;
    let declared = declared_encoding(&signature).map_err(|UnknownEncoding(label)| {
        SourceError::UnknownEncoding {
            path: path.to_owned(),
            label,
        }
    })?;
    // UTF-8 passes through undecoded, so that a bad byte is an error at its line and not a U+FFFD.
    let encoding = declared
        .or(encoding)
        .map(|encoding| encoding.0)
        .filter(|&encoding| encoding != UTF_8);
    let has_byte_order_mark = encoding_rs::Encoding::for_bom(&signature).is_some();
    let mut text = DecodeReaderBytesBuilder::new()
        .encoding(encoding.filter(|_| !has_byte_order_mark))
        .utf8_passthru(true)
        .strip_bom(true)
        .build(io::Cursor::new(signature).chain(bytes));

    // The start is read whole, so that callers can tell the format from their first `fill_buf`.
    let mut start = Vec::new();
    text.by_ref()
        .take(OPENING as u64)
        .read_to_end(&mut start)
        .map_err(failed)?;
    let opening = start
        .trim_ascii_start()
        .iter()
        .take(HTML_DOCTYPE.len())
        .map(u8::to_ascii_lowercase)
        .collect::<Vec<_>>();
    if opening.starts_with(HTML_DOCTYPE) || opening.starts_with(b"<html") {
        return Err(SourceError::WebPage {
            path: path.to_owned(),
        });
    }
    Ok(Box::new(
        io::Cursor::new(start).chain(BufReader::with_capacity(BUFFER_BYTES, text)),
    ))
}

fn refuse_by_signature(path: &Path, start: &[u8]) -> Result<(), SourceError> {
    let has = |offset: usize, signature| {
        start
            .get(offset..)
            .is_some_and(|rest| rest.starts_with(signature))
    };
    if let Some(&(kind, ..)) = ARCHIVES
        .iter()
        .find(|&&(_, offset, signature)| has(offset, signature))
    {
        return Err(SourceError::Archive {
            path: path.to_owned(),
            kind,
        });
    }
    match DOCUMENTS.iter().find(|&&(_, signature)| has(0, signature)) {
        Some(&(kind, _)) => Err(SourceError::Document {
            path: path.to_owned(),
            kind,
        }),
        None => Ok(()),
    }
}

/// The encoding of a file that opens with an XML declaration. One that names none means UTF-8.
fn declared_encoding(start: &[u8]) -> Result<Option<Encoding>, UnknownEncoding> {
    let Ok(Event::Decl(declaration)) =
        quick_xml::Reader::from_reader(start.trim_ascii_start()).read_event()
    else {
        return Ok(None);
    };
    let Some(Ok(label)) = declaration.encoding() else {
        return Ok(Some(Encoding(UTF_8)));
    };
    // The declaration was just read as ASCII, so the file is not in UTF-16 even if it says so.
    // `output_encoding` maps UTF-16 to UTF-8, and leaves the other encodings alone.
    label
        .parse()
        .map(|Encoding(named)| Some(Encoding(named.output_encoding())))
}
