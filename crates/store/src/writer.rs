//! Writes a container. A stage hands over its arrays as named sections, and later stages read the
//! finished file through `reader.rs`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use bytemuck::Pod;
use serde::Serialize;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::atomic;
use crate::error::{IoContext, Result};
use crate::format::{ALIGNMENT, Contents, Footer, Format, Header, META, Section};

const BUFFER_BYTES: usize = 64 << 10;

/// At this level, compression takes little time beside the work that makes the data.
const ZSTD_LEVEL: i32 = 1;

/// Writes a file of named sections, from any number of threads.
///
/// The file appears under its name at [`finish`](Self::finish), whole, or not at all.
pub struct Writer {
    path: PathBuf,
    header: Header,
    sink: Mutex<Sink>,
}

struct Sink {
    file: BufWriter<NamedTempFile>,
    length: u64,
    contents: Contents,
}

impl Sink {
    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.length += bytes.len() as u64;
        self.file.write_all(bytes)
    }

    fn align(&mut self) -> io::Result<u64> {
        let padding = self.length.next_multiple_of(ALIGNMENT) - self.length;
        self.append(&[0; ALIGNMENT as usize][..padding as usize])?;
        Ok(self.length)
    }
}

impl Writer {
    /// Starts a file that will replace whatever is at `path`.
    pub fn create(path: &Path, format: Format) -> Result<Self> {
        let file = BufWriter::with_capacity(BUFFER_BYTES, atomic::temporary_beside(path)?);
        let mut sink = Sink {
            file,
            length: 0,
            contents: Contents::new(),
        };
        let header = Header::from(format);
        sink.append(bytemuck::bytes_of(&header))
            .trying_to("write", path)?;
        Ok(Self {
            path: path.to_owned(),
            header,
            sink: Mutex::new(sink),
        })
    }

    /// Adds a section that [`Stored::array`](crate::Stored::array) reads in place.
    pub fn put<T: Pod>(&self, name: &str, values: &[T]) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let checksum = xxh3_64(bytes);
        let mut sink = self.sink.lock().unwrap_or_else(PoisonError::into_inner);
        let offset = sink.align().trying_to("write", &self.path)?;
        sink.contents.insert(
            name.to_owned(),
            Section {
                offset,
                length: bytes.len() as u64,
                checksum,
            },
        );
        sink.append(bytes).trying_to("write", &self.path)
    }

    /// Adds a compressed section, for [`Stored::unpack`](crate::Stored::unpack).
    pub fn pack<T: Pod>(&self, name: &str, values: &[T]) -> Result<()> {
        let packed = zstd::bulk::compress(bytemuck::cast_slice(values), ZSTD_LEVEL);
        self.put(name, &packed.trying_to("compress", &self.path)?)
    }

    /// Adds a value as compressed JSON, for [`Stored::unpack_json`](crate::Stored::unpack_json).
    pub fn pack_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.pack(
            name,
            &serde_json::to_vec(value).trying_to("write", &self.path)?,
        )
    }

    /// Adds pieces that are compressed one by one, for [`Stored::unpack_one`](crate::Stored::unpack_one). They take
    /// two entries of the table of contents, however many they are.
    pub fn pack_each<'a>(&self, name: &str, pieces: impl Iterator<Item = &'a [u8]>) -> Result<()> {
        let mut compressor =
            zstd::bulk::Compressor::new(ZSTD_LEVEL).trying_to("compress", &self.path)?;
        let mut packed = Vec::new();
        let mut starts = vec![0];
        for piece in pieces {
            packed.extend(
                compressor
                    .compress(piece)
                    .trying_to("compress", &self.path)?,
            );
            starts.push(packed.len() as u64);
        }
        self.put(name, &packed)?;
        self.put(&format!("{name}/starts"), &starts)
    }

    /// Adds a section too large to hold: `produce` passes its pieces to the function that it is
    /// given. Other threads' sections wait meanwhile.
    pub fn stream<T>(
        &self,
        name: &str,
        produce: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<()>) -> Result<T>,
    ) -> Result<T> {
        let mut sink = self.sink.lock().unwrap_or_else(PoisonError::into_inner);
        let offset = sink.align().trying_to("write", &self.path)?;
        let mut hasher = Xxh3Default::new();
        let outcome = produce(&mut |piece| {
            hasher.update(piece);
            sink.append(piece).trying_to("write", &self.path)
        })?;
        let section = Section {
            offset,
            length: sink.length - offset,
            checksum: hasher.digest(),
        };
        sink.contents.insert(name.to_owned(), section);
        Ok(outcome)
    }

    /// Adds the file's description, syncs it and gives it its name.
    pub fn finish(self, meta: &impl Serialize) -> Result<()> {
        self.put(
            META,
            &serde_json::to_vec(meta).trying_to("write", &self.path)?,
        )?;
        let Self { path, header, sink } = self;
        let mut sink = sink.into_inner().unwrap_or_else(PoisonError::into_inner);
        let contents = serde_json::to_vec(&sink.contents).trying_to("write", &path)?;
        let footer = Footer {
            contents_offset: sink.length,
            checksum: Footer::checksum(&header, &contents),
        };
        sink.append(&contents).trying_to("write", &path)?;
        sink.append(bytemuck::bytes_of(&footer))
            .trying_to("write", &path)?;
        atomic::publish(sink.file.into_inner().trying_to("write", &path)?, &path)
    }
}
