//! Reads the containers that `writer.rs` makes. A file is mapped into memory, and each stage takes
//! the sections that it needs as typed arrays, without a copy.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use memmap2::Mmap;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Error, IoContext, Result};
use crate::format::{Contents, Footer, Format, Header, META, Section};

/// A file that a [`Writer`](crate::Writer) made, mapped into memory.
pub struct Stored {
    path: PathBuf,
    map: Arc<Mmap>,
    /// Each section, and whether its checksum held when it was first read.
    sections: BTreeMap<String, (Section, OnceLock<bool>)>,
}

impl Stored {
    /// Opens a file, which must be of `format`.
    pub fn open(path: &Path, format: Format) -> Result<Self> {
        let (stored, header) = Self::map(path)?;
        if header.kind != format.kind {
            return Err(stored.damaged("it holds another kind of data"));
        }
        if header.version != format.version {
            return Err(Error::Version {
                path: stored.path,
                found: header.version,
                expected: format.version,
            });
        }
        Ok(stored)
    }

    /// Checks every byte of a stored file of any kind and version.
    pub fn verify(path: &Path) -> Result<()> {
        let (stored, _) = Self::map(path)?;
        let mut ranges = stored
            .sections
            .keys()
            .map(|name| Ok(stored.array::<u8>(name)?.range))
            .collect::<Result<Vec<_>>>()?;
        ranges.sort_by_key(|range| (range.start, range.end));
        let ends = [size_of::<Header>()]
            .into_iter()
            .chain(ranges.iter().map(|range| range.end));
        let is_blank = |(end, next): (usize, &Range<usize>)| {
            stored
                .map
                .get(end..next.start)
                .is_some_and(|gap| gap.iter().all(|&byte| byte == 0))
        };
        if ends.zip(&ranges).all(is_blank) {
            Ok(())
        } else {
            Err(stored.damaged("the space between its sections is not blank"))
        }
    }

    /// The size of the file.
    pub fn bytes(&self) -> u64 {
        self.map.len() as u64
    }

    fn map(path: &Path) -> Result<(Self, Header)> {
        let file = File::open(path).trying_to("open", path)?;
        // SAFETY: stored files are replaced by renaming, never changed in place.
        #[allow(unsafe_code)]
        let map = unsafe { Mmap::map(&file) }.trying_to("map", path)?;
        let mut stored = Self {
            path: path.to_owned(),
            map: Arc::new(map),
            sections: BTreeMap::new(),
        };
        let (header, contents) = read_frame(&stored.map)
            .ok_or_else(|| stored.damaged("its header or its end is wrong"))?;
        stored.sections = contents
            .into_iter()
            .map(|(name, at)| (name, (at, OnceLock::new())))
            .collect();
        Ok((stored, header))
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The error for contents that make no sense.
    pub fn damaged(&self, fault: impl Display) -> Error {
        Error::Damaged {
            path: self.path.clone(),
            fault: fault.to_string(),
        }
    }

    /// The description given to [`Writer::finish`](crate::Writer::finish).
    pub fn meta<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.array(META)?).map_err(|fault| self.damaged(fault))
    }

    /// A section, in place.
    pub fn array<T: Pod>(&self, name: &str) -> Result<Array<T>> {
        let (section, verified) = self
            .sections
            .get(name)
            .ok_or_else(|| self.damaged(format_args!("it lacks section {name}")))?;
        let range = section.offset as usize..section.offset.saturating_add(section.length) as usize;
        let sound = self.map.get(range.clone()).is_some_and(|bytes| {
            *verified.get_or_init(|| xxh3_64(bytes) == section.checksum)
                && bytemuck::try_cast_slice::<u8, T>(bytes).is_ok()
        });
        if !sound {
            return Err(self.damaged(format_args!("section {name} fails its checksum")));
        }
        Ok(Array {
            map: Arc::clone(&self.map),
            range,
            element: PhantomData,
        })
    }

    /// A compressed section, decompressed.
    pub fn unpack<T: Pod>(&self, name: &str) -> Result<Vec<T>> {
        self.decompress(name, &self.array(name)?)
    }

    /// One of the pieces that [`Writer::pack_each`](crate::Writer::pack_each) added.
    pub fn unpack_one(&self, name: &str, number: usize) -> Result<Vec<u8>> {
        let starts = self.array::<u64>(&format!("{name}/starts"))?;
        let span = starts[number] as usize..starts[number + 1] as usize;
        self.decompress(name, &self.array(name)?[span])
    }

    fn decompress<T: Pod>(&self, name: &str, packed: &[u8]) -> Result<Vec<T>> {
        let Ok(Some(size)) = zstd::zstd_safe::get_frame_content_size(packed) else {
            return Err(self.damaged(format_args!("section {name} is not compressed")));
        };
        let mut values = bytemuck::zeroed_vec::<T>(size as usize / size_of::<T>());
        zstd::bulk::decompress_to_buffer(packed, bytemuck::cast_slice_mut(&mut values))
            .map_err(|fault| self.damaged(fault))?;
        Ok(values)
    }

    /// A compressed section of JSON.
    pub fn unpack_json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        serde_json::from_slice(&self.unpack(name)?).map_err(|fault| self.damaged(fault))
    }

    /// A compressed section of text.
    pub fn unpack_text(&self, name: &str) -> Result<String> {
        String::from_utf8(self.unpack(name)?).map_err(|fault| self.damaged(fault))
    }
}

/// Reads the header and the table of contents, unless they fail the checksum in the footer.
fn read_frame(bytes: &[u8]) -> Option<(Header, Contents)> {
    let header: Header = bytemuck::pod_read_unaligned(bytes.get(..size_of::<Header>())?);
    let (body, footer) = bytes.split_at(bytes.len() - size_of::<Footer>());
    let footer: Footer = bytemuck::pod_read_unaligned(footer);
    let contents = body.get(footer.contents_offset as usize..)?;
    if Footer::checksum(&header, contents) != footer.checksum {
        return None;
    }
    Some((header, serde_json::from_slice(contents).ok()?))
}

/// A verified section of a mapped file. It keeps the map alive and is cheap to clone.
#[derive(Clone)]
pub struct Array<T> {
    map: Arc<Mmap>,
    range: Range<usize>,
    element: PhantomData<T>,
}

impl<T: Pod> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map[self.range.clone()])
    }
}

impl AsRef<[u8]> for Array<u8> {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        self
    }
}
