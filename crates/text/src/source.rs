//! Opening a user's file as text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const BUFFER: usize = 1 << 16;
/// The first `fill_buf` of a file gives this many bytes, if it has them.
pub const OPENING: usize = 1 << 16;
const LONGEST_LINE: usize = 8 << 20;
/// In bytes. The largest real record, with over 5,000 authors, takes about 3 MiB.
pub const LARGEST_RECORD: usize = 32 << 20;
/// In bytes, for a word of a text and for a whole term.
pub const LONGEST_WORD: usize = 100_000;
/// Past its first bytes, a gzip file may hold this many times its size. Real ones hold about ten times.
const MOST_INFLATION: u64 = 400;
const INFLATED_FREELY: u64 = 32 << 20;

/// Why a user's file could not be read as text.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum SourceError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{} is a cut or damaged gzip file ({cause}); download or copy it again", path.display())]
    Gzip { path: PathBuf, cause: io::Error },
    #[error("{}, line {line}: this is not UTF-8 text; save the file as UTF-8", path.display())]
    NotText { path: PathBuf, line: u64 },
    #[error("{}, line {line}: the line is longer than the limit of {} MiB", path.display(), LONGEST_LINE >> 20)]
    LineTooLong { path: PathBuf, line: u64 },
    #[error("{}, line {line}: there is a NUL byte, so this is not a text file", path.display())]
    Binary { path: PathBuf, line: u64 },
    #[error("{} inflates beyond the limit of {MOST_INFLATION} times its size; if it is sound, unpack it first", path.display())]
    Inflation { path: PathBuf },
    #[error("{}, line {line}, column {column}: {fault}", path.display())]
    Xml { path: PathBuf, line: u64, column: u64, fault: crate::XmlFault },
    #[error("{} is empty", path.display())]
    Empty { path: PathBuf },
    #[error("{} is a web page, perhaps a server's error page; download the file again", path.display())]
    WebPage { path: PathBuf },
}

impl SourceError {
    /// Explains an error that a reader from [`open`] returned.
    pub fn reading(path: &Path, cause: io::Error) -> Self {
        let path = path.to_owned();
        // What the system did not report came from the decompressor.
        if cause.raw_os_error().is_some() {
            Self::Unreadable { path, cause }
        } else if cause.kind() == io::ErrorKind::FileTooLarge {
            Self::Inflation { path }
        } else {
            Self::Gzip { path, cause }
        }
    }
}

struct Counted {
    file: File,
    read: u64,
    consumed: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        self.read += length as u64;
        self.consumed.fetch_add(length as u64, Relaxed);
        Ok(length)
    }
}

struct Inflated {
    decoder: MultiGzDecoder<BufReader<Counted>>,
    made: u64,
}

impl Read for Inflated {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let file = self.decoder.get_ref();
        if self.made > INFLATED_FREELY + MOST_INFLATION * (file.get_ref().read - file.buffer().len() as u64) {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.decoder.read(buffer).inspect(|&length| self.made += length as u64)
    }
}

/// How a file's name ends, in lower case and before any `.gz`.
pub fn extension_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, extension)| extension).into()
}

/// Opens a plain or gzipped file as UTF-8, and refuses a web page. The file's bytes are added to
/// `consumed` as they are read.
pub fn open(path: &Path, consumed: Arc<AtomicU64>) -> Result<Box<dyn BufRead + Send>, SourceError> {
    let failed = |cause| SourceError::reading(path, cause);
    let mut file = BufReader::with_capacity(
        BUFFER,
        Counted { file: File::open(path).map_err(failed)?, read: 0, consumed },
    );
    let bytes: Box<dyn Read + Send> = if file.fill_buf().map_err(failed)?.starts_with(&GZIP_MAGIC) {
        Box::new(Inflated { decoder: MultiGzDecoder::new(file), made: 0 })
    } else {
        Box::new(file)
    };
    let mut text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);

    // The start is read whole, so that callers can tell the format from their first `fill_buf`.
    let mut start = Vec::new();
    text.by_ref().take(OPENING as u64).read_to_end(&mut start).map_err(failed)?;
    let opening = start.trim_ascii_start().iter().take(16).map(u8::to_ascii_lowercase).collect::<Vec<_>>();
    if opening.starts_with(b"<!doctype html") || opening.starts_with(b"<html") {
        return Err(SourceError::WebPage { path: path.to_owned() });
    }
    Ok(Box::new(io::Cursor::new(start).chain(BufReader::with_capacity(BUFFER, text))))
}

/// The lines of a text, whether they end in LF, CR LF or CR.
pub struct Lines<R> {
    reader: R,
    path: PathBuf,
    line: Vec<u8>,
    number: u64,
    after_carriage_return: bool,
}

impl Lines<Box<dyn BufRead + Send>> {
    /// The lines of a plain or gzipped file.
    pub fn open(path: &Path) -> Result<Self, SourceError> {
        Ok(Self::new(open(path, Arc::default())?, path))
    }
}

impl<R: BufRead> Lines<R> {
    /// The lines of `reader`. Errors name `path`.
    pub fn new(reader: R, path: &Path) -> Self {
        Self { reader, path: path.to_owned(), line: Vec::new(), number: 0, after_carriage_return: false }
    }

    /// The next lines, of about `bytes` in all, each with a line feed after it, and the number of the first.
    pub fn next_batch(&mut self, bytes: usize) -> Result<Option<(u64, String)>, SourceError> {
        let (first, mut batch) = (self.number + 1, String::with_capacity(bytes + bytes / 16));
        while batch.len() < bytes
            && let Some((_, line)) = self.next_line()?
        {
            batch.extend([line, "\n"]);
        }
        Ok((!batch.is_empty()).then_some((first, batch)))
    }

    /// The next line with its number, from 1.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>, SourceError> {
        self.line.clear();
        self.number += 1;
        let line = self.number;
        loop {
            let bytes = self.reader.fill_buf().map_err(|cause| SourceError::reading(&self.path, cause))?;
            if std::mem::take(&mut self.after_carriage_return) && bytes.first() == Some(&b'\n') {
                self.reader.consume(1);
                continue;
            }
            if bytes.is_empty() && self.line.is_empty() {
                return Ok(None);
            }
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            self.line.extend_from_slice(&bytes[..end.unwrap_or(bytes.len())]);
            self.after_carriage_return = end.is_some_and(|end| bytes[end] == b'\r');
            let used = end.map_or(bytes.len(), |end| end + 1);
            self.reader.consume(used);
            if self.line.len() > LONGEST_LINE {
                return Err(SourceError::LineTooLong { path: self.path.clone(), line });
            }
            if end.is_some() || used == 0 {
                return match str::from_utf8(&self.line) {
                    Ok(text) if text.contains('\0') => {
                        Err(SourceError::Binary { path: self.path.clone(), line })
                    }
                    Ok(text) => Ok(Some((line, text))),
                    Err(_) => Err(SourceError::NotText { path: self.path.clone(), line }),
                };
            }
        }
    }
}
