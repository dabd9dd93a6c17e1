//! The tally tree, in which a sorted run stores its n-grams.
//!
//! `sort.rs` and `compact.rs` supply n-grams in order, this file turns them into bytes, and
//! `merge.rs` reads them back as nodes. An n-gram is a child of its prefix, and the nodes are
//! stored depth first. A node therefore needs only its length, its tally and its last word, whose
//! id is stored as the difference from that of its previous sibling. With the ids cell = 0, death =
//! 1, line = 2 and rate = 3:
//!
//! ```text
//! n-gram            length   stored id
//! cell              1        0
//! cell death        2        1
//! cell death rate   3        3
//! cell line         2        1    (line - death)
//! death             1        1    (a first word's id is stored whole)
//! death rate        2        3
//! ```
//!
//! A table of offsets says where some of the first words start, so that each thread of a merge can
//! begin in the middle of the tree.

use std::io::{Read, Seek};
use std::path::Path;

use medphrase_store::{IoContext, Result, varint};
use medphrase_text::MAX_WORDS;

use crate::tally::Tally;

/// A node's length is stored in four bits.
const STORABLE_LENGTHS: usize = 16;

/// An offset is noted about once in this many bytes of the tree.
const OFFSET_GAP: u64 = 2048;
/// A piece is copied so many bytes at a time.
const COPIED_BYTES: u64 = 256 << 10;

/// Takes the nodes of a tree, or of a piece of one, in depth-first order.
#[derive(Default)]
pub(crate) struct TreeWriter {
    buffer: Vec<u8>,
    flushed: u64,
    /// By length, the last word of the latest n-gram under the current prefix.
    previous_sibling: [u32; MAX_WORDS + 2],
    /// First words, with the offsets of their nodes.
    pub offsets: Vec<[u64; 2]>,
}

/// Takes the bytes of a section.
type Put<'a> = dyn FnMut(&[u8]) -> Result<()> + 'a;

impl TreeWriter {
    /// Adds a first word, under which its n-grams follow.
    pub fn push_first_word(&mut self, word: u32) {
        let offset = self.flushed + self.buffer.len() as u64;
        if self
            .offsets
            .last()
            .is_none_or(|[_, last]| offset >= last + OFFSET_GAP)
        {
            self.offsets.push([word.into(), offset]);
        }
        // A first word's id is stored whole, so that the tree can be entered there.
        self.previous_sibling[1] = 0;
        self.push_ngram(1, word, &PLACEHOLDER);
    }

    /// Adds the n-gram that extends the latest one of `length - 1` words by `word`.
    #[inline(always)]
    pub fn push_ngram(&mut self, length: usize, word: u32, tally: &Tally) {
        tally.encode(length as u8, &mut self.buffer);
        varint::put(
            &mut self.buffer,
            (word - self.previous_sibling[length]).into(),
        );
        self.previous_sibling[length] = word;
        self.previous_sibling[length + 1] = 0;
    }

    /// Passes on what is buffered, if it is at least `min_bytes` bytes.
    #[inline]
    pub fn flush(&mut self, min_bytes: usize, put: &mut Put) -> Result<()> {
        if self.buffer.len() >= min_bytes {
            put(&self.buffer)?;
            self.flushed += self.buffer.len() as u64;
            self.buffer.clear();
        }
        Ok(())
    }

    /// Passes on a later piece of the tree, which was flushed to a `file` in `folder`.
    pub fn append(
        &mut self,
        piece: Self,
        mut file: impl Read + Seek,
        folder: &Path,
        put: &mut Put,
    ) -> Result<()> {
        self.offsets.extend(
            piece
                .offsets
                .iter()
                .map(|[word, offset]| [*word, self.flushed + offset]),
        );
        file.rewind().trying_to("read from", folder)?;
        loop {
            let read = file
                .by_ref()
                .take(COPIED_BYTES)
                .read_to_end(&mut self.buffer);
            if read.trying_to("read from", folder)? == 0 {
                return Ok(());
            }
            self.flush(0, put)?;
        }
    }
}

/// The shortest tally, for the nodes of single words, whose real tallies are in the vocabulary.
const PLACEHOLDER: Tally = Tally {
    occurrences: 1,
    documents: 1,
    preceded: 0,
    followed: 0,
    suffixes: 1,
    prefixes: 1,
};

/// An n-gram, as its length and its last word. The nodes before it give its other words.
pub(crate) struct Node {
    pub length: usize,
    pub word: u32,
    pub tally: Tally,
}

/// The nodes of a stored tree from that of `first_word` on, with their tallies times `sign`.
pub(crate) fn nodes_from(
    tree: &[u8],
    offsets: &[[u64; 2]],
    first_word: u32,
    sign: i64,
) -> impl Iterator<Item = Node> {
    let after = offsets.partition_point(|&[word, _]| word <= first_word.into());
    let offset = after.checked_sub(1).map_or(0, |entry| offsets[entry][1]);
    let mut bytes = &tree[offset as usize..];
    let mut previous_sibling = [0; STORABLE_LENGTHS + 1];
    let mut next = move || {
        let (length, tally) = Tally::decode(&mut bytes)?;
        let length = usize::from(length);
        let word = previous_sibling[length] + varint::take(&mut bytes) as u32;
        previous_sibling[length] = word;
        previous_sibling[length + 1] = 0;
        // A first word's id is stored whole.
        previous_sibling[1] = 0;
        let tally = if sign < 0 { tally.times(-1) } else { tally };
        Some(Node {
            length,
            word,
            tally,
        })
    };
    let mut first =
        std::iter::from_fn(&mut next).find(|node| node.length == 1 && node.word >= first_word);
    std::iter::from_fn(move || first.take().or_else(&mut next))
}
