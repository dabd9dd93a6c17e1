//! One shard's keys, as a sorted list that the builder writes and the lexicon searches.
//!
//! A finite-state transducer would be smaller, but building one takes half of the time to load UMLS.

use std::io;
use std::path::Path;

use medphrase_store::{Array, IoContext, Result, Stored, Writer};

use crate::Listing;

/// The keys of one shard. A key's number is its place in alphabetical order.
pub(crate) struct Shard {
    /// Each key, followed by the byte of its [`Listing`].
    entries: Array<u8>,
    /// Where each entry starts, and where the next one would.
    starts: Array<u32>,
}

impl Shard {
    /// Writes keys that are sorted and distinct.
    pub fn write(
        writer: &Writer,
        path: &Path,
        shard: usize,
        keys: &[(&[u8], Listing)],
    ) -> Result<()> {
        let mut entries = Vec::new();
        let mut starts = vec![0];
        for (key, listing) in keys {
            entries.extend_from_slice(key);
            entries.push(listing.0);
            let end = u32::try_from(entries.len())
                .map_err(|_| io::Error::from(io::ErrorKind::FileTooLarge));
            starts.push(end.trying_to("write", path)?);
        }
        writer.put(&format!("{shard}/keys"), &entries)?;
        writer.put(&format!("{shard}/starts"), &starts)
    }

    pub fn open(stored: &Stored, shard: usize) -> Result<Self> {
        let entries = stored.array(&format!("{shard}/keys"))?;
        Ok(Self {
            entries,
            starts: stored.array(&format!("{shard}/starts"))?,
        })
    }

    /// How many keys it has.
    pub fn len(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    /// The key with this number, or `None` past the last.
    pub fn get(&self, number: usize) -> Option<(&[u8], Listing)> {
        let &[start, end] = self.starts.get(number..)?.first_chunk()?;
        let (&listing, key) = self
            .entries
            .get(start as usize..end as usize)?
            .split_last()?;
        Some((key, Listing(listing)))
    }

    /// The number and the listing of a key.
    pub fn find(&self, key: &str) -> Option<(usize, Listing)> {
        let mut low = 0;
        let mut high = self.len();
        while low < high {
            let middle = low.midpoint(high);
            let (found, listing) = self.get(middle)?;
            match found.cmp(key.as_bytes()) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some((middle, listing)),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}
