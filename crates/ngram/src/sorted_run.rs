//! The file of a sorted run: the tallies of some records, as a sorted vocabulary and a tree of
//! n-grams.
//!
//! Counting tasks and compaction write these files, and `merge.rs` reads them. `tree.rs` describes
//! the tree. A word's id is its rank in the file's own vocabulary, so tasks need no common
//! dictionary.

use std::path::Path;

use medphrase_store::{
    Array, Error, Fingerprint, Format, IoContext, Result, Stored, Writer, varint,
};
use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

use crate::coverage::Coverage;
use crate::tally::Tally;
use crate::tree::{self, Node};

/// The oldest format of sorted runs that is read. A run adds up with those of any later one.
pub const OLDEST_FORMAT: Format = Format {
    kind: *b"counts  ",
    version: 1,
};

/// The format that is written. It has shorter codes for common tallies, beside all the older ones.
pub const FORMAT: Format = Format {
    version: 2,
    ..OLDEST_FORMAT
};

#[derive(Serialize, Deserialize)]
struct Meta {
    /// What every number in the sorted run is to be multiplied by.
    sign: i64,
    words: i64,
    vocabulary: u32,
    /// The segment and sign of each bitmap in the `coverage` section.
    coverage: Vec<(Fingerprint, i64)>,
    replaces: Vec<String>,
}

/// The names of the sections. They are part of the stored format.
const OFFSETS: &str = "entrances";
const COVERAGE: &str = "coverage";
pub(crate) const TREE: &str = "tree";
pub(crate) const VOCABULARY: &str = "vocabulary";

/// Appends an entry of the vocabulary.
pub(crate) fn encode_word(word: &[u8], tally: &Tally, bytes: &mut Vec<u8>) {
    varint::put_bytes(bytes, word);
    tally.encode(0, bytes);
}

/// What a sorted run holds beside its tree and its vocabulary.
pub(crate) struct Description<'a> {
    pub coverage: &'a Coverage,
    pub sign: i64,
    pub words: i64,
    pub vocabulary: u32,
    pub offsets: Vec<[u64; 2]>,
    pub replaces: Vec<String>,
}

/// Adds the last sections and the description to a sorted run, and gives the file its name.
pub(crate) fn finish(writer: Writer, path: &Path, description: Description) -> Result<()> {
    let Description {
        coverage,
        sign,
        words,
        vocabulary,
        offsets,
        replaces,
    } = description;
    let mut meta = Meta {
        sign,
        words,
        vocabulary,
        coverage: Vec::new(),
        replaces,
    };
    let mut bitmaps = Vec::new();
    for (&segment, weights) in coverage {
        for (records, sign) in weights.layers() {
            records
                .serialize_into(&mut bitmaps)
                .trying_to("write", path)?;
            meta.coverage.push((segment, sign));
        }
    }
    writer.put(OFFSETS, &offsets)?;
    writer.pack(COVERAGE, &bitmaps)?;
    writer.finish(&meta)
}

/// The stored tallies of some records.
pub struct SortedRun {
    stored: Stored,
    meta: Meta,
    coverage: Coverage,
}

impl SortedRun {
    /// Opens what a [`Task`](crate::Task) or [`compact`](crate::compact()) wrote.
    pub fn open(path: &Path) -> Result<Self> {
        let stored = match Stored::open(path, FORMAT) {
            Err(Error::Version { found, .. }) if found == OLDEST_FORMAT.version => {
                Stored::open(path, OLDEST_FORMAT)
            }
            opened => opened,
        }?;
        let meta = stored.meta::<Meta>()?;
        let bitmaps = stored.unpack::<u8>(COVERAGE)?;
        let mut coverage = Coverage::new();
        let mut bitmaps = bitmaps.as_slice();
        for &(segment, sign) in &meta.coverage {
            let records = RoaringBitmap::deserialize_from(&mut bitmaps)
                .map_err(|fault| stored.damaged(fault))?;
            coverage.entry(segment).or_default().add(records, sign);
        }
        Ok(Self {
            stored,
            meta,
            coverage,
        })
    }

    /// Where it is stored.
    pub fn path(&self) -> &Path {
        self.stored.path()
    }

    /// The size of its file.
    pub fn bytes(&self) -> u64 {
        self.stored.bytes()
    }

    /// The file names of the sorted runs that were merged into it, which must not be counted beside
    /// it.
    pub fn replaces(&self) -> &[String] {
        &self.meta.replaces
    }

    /// The segments whose records it counts.
    pub fn segments(&self) -> impl Iterator<Item = Fingerprint> {
        self.coverage.keys().copied()
    }

    /// What it adds to the total of all words, stop words included.
    pub fn words(&self) -> i64 {
        self.meta.words * self.meta.sign
    }

    pub(crate) fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    pub(crate) fn vocabulary_size(&self) -> usize {
        self.meta.vocabulary as usize
    }

    pub(crate) fn contents(&self) -> Result<Contents> {
        Ok(Contents {
            sign: self.meta.sign,
            vocabulary_size: self.vocabulary_size(),
            vocabulary: self.stored.array(VOCABULARY)?,
            tree: self.stored.array(TREE)?,
            offsets: self.stored.array(OFFSETS)?,
        })
    }
}

/// The verified sections of a sorted run.
pub(crate) struct Contents {
    sign: i64,
    pub vocabulary_size: usize,
    vocabulary: Array<u8>,
    tree: Array<u8>,
    offsets: Array<[u64; 2]>,
}

impl Contents {
    /// The words in order, with their tallies.
    pub fn words(&self) -> impl Iterator<Item = (&[u8], Tally)> {
        let mut bytes = &*self.vocabulary;
        std::iter::from_fn(move || {
            let word = varint::take_bytes(&mut bytes);
            Some((word, Tally::decode(&mut bytes)?.1.times(self.sign)))
        })
    }

    /// The nodes from that of `first_word` on.
    pub fn nodes_from(&self, first_word: u32) -> impl Iterator<Item = Node> {
        tree::nodes_from(&self.tree, &self.offsets, first_word, self.sign)
    }
}
