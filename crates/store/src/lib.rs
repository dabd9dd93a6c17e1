//! The files of a work folder: checksummed containers, atomic writes and temporary space.
//!
//! Every stage stores its result in the same kind of container, a file of named sections. A
//! [`Writer`] makes one, and [`Stored`] reads it through a memory map.
//!
//! ```
//! use medphrase_store::{Format, Stored, Writer};
//!
//! const FORMAT: Format = Format { kind: *b"example ", version: 1 };
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("counts");
//!
//! let writer = Writer::create(&path, FORMAT)?;
//! writer.put("counts", &[3u32, 1, 4])?;
//! assert!(!path.exists(), "the file gets its name only when it is whole");
//! writer.finish(&"three counts")?;
//!
//! let stored = Stored::open(&path, FORMAT)?;
//! assert_eq!(*stored.array::<u32>("counts")?, [3, 1, 4]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Cost
//!
//! Opening a file reads only its table of contents. A section's checksum is verified when the
//! section is first read, at several gigabytes a second. [`Spill`] and [`Scratch`] stay within the
//! [`Budget`] that they are given, and put the rest in temporary files.

mod atomic;
mod bits;
mod cache;
mod error;
mod fingerprint;
mod format;
mod json;
mod parts;
mod reader;
mod scratch;
mod spill;
pub mod varint;
mod writer;

pub use atomic::{
    TEMPORARY_PREFIX, discard_unfinished, remove_abandoned_beside, replace_file, replace_folder,
    sync_folder_of, try_lock, try_lock_shared, write_atomically,
};
pub use bits::{Bits, Numbering};
pub use cache::prefetch;
pub use error::{Error, IoContext, Result};
pub use fingerprint::Fingerprint;
pub use format::Format;
pub use json::JsonFormat;
pub use parts::{Begin, Parts, Share, Workload, ranges_by_weight};
pub use reader::{Array, Stored};
pub use scratch::{Budget, Scratch, free_space};
pub use spill::{Spill, SpillWriter};
pub use writer::Writer;

/// A progress callback. A job calls it, from any thread, with the number of units that it has
/// finished since the last call.
pub type Advance<'a> = &'a (dyn Fn(u64) + Sync);
