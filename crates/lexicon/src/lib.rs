//! The known terms, as sets of keys under a word rule.
//!
//! Terms are normalised on all threads, at about a million a second each, and spill to disk beyond the
//! memory budget. The result is a few FSTs that are read through a memory map, at about 12 bytes a term.

mod build;
mod inversion;
mod read;

use std::path::Path;

use fst::Streamer;
use medphrase_store::{Array, Format, Result, Stored};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use build::Builder;
pub use read::read_terms;

/// The format of stored lexicons.
pub const FORMAT: Format = Format { kind: *b"lexicon ", version: 1 };

/// The terms are dealt out by hash, so that the sets can be built side by side.
const SHARDS: usize = 32;

fn shard_of(key: &str) -> usize {
    xxhash_rust::xxh3::xxh3_64(key.as_bytes()) as usize % SHARDS
}

/// What became of the terms that were read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// Terms read, repeats included.
    pub read: u64,
    /// Terms dropped for being one word.
    pub single_words: u64,
    /// Terms dropped because the word rule admits no such phrase.
    pub inadmissible: u64,
    /// Distinct phrases kept, the natural orders of inverted terms included.
    pub phrases: u64,
}

/// A stored set of known phrases. A phrase's key is the keys of its words, with a space between them.
pub struct Lexicon {
    shards: Vec<fst::Set<Array<u8>>>,
    summary: Summary,
}

impl Lexicon {
    /// Opens what a [`Builder`] wrote.
    pub fn open(path: &Path) -> Result<Self> {
        let stored = Stored::open(path, FORMAT)?;
        let shard = |number| {
            fst::Set::new(stored.array(&format!("{number}"))?).map_err(|fault| stored.damaged(fault))
        };
        Ok(Self { shards: (0..SHARDS).map(shard).collect::<Result<_>>()?, summary: stored.meta()? })
    }

    /// What became of the terms that were read.
    pub fn summary(&self) -> Summary {
        self.summary
    }

    /// Whether a key is that of a known term.
    pub fn contains(&self, key: &str) -> bool {
        self.shards[shard_of(key)].contains(key)
    }

    /// What `select` makes of each key, on all threads, in an order that depends on the keys alone.
    pub fn filter_map<T: Send>(&self, select: impl Fn(&str) -> Option<T> + Sync) -> Vec<T> {
        let of_shard = |shard: &fst::Set<Array<u8>>| {
            let (mut keys, mut selected) = (shard.stream(), Vec::new());
            while let Some(key) = keys.next() {
                selected.extend(str::from_utf8(key).ok().and_then(&select));
            }
            selected
        };
        self.shards.par_iter().flat_map_iter(of_shard).collect()
    }
}
