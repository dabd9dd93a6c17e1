//! Strings under dense ids.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

/// A list of strings without line feeds, held in one buffer.
#[derive(Clone, Debug)]
pub struct Dictionary {
    /// Each entry, followed by a line feed.
    lines: String,
    /// Where each entry starts, and where the next one would.
    starts: Vec<u32>,
}

impl Default for Dictionary {
    fn default() -> Self {
        Self { lines: String::new(), starts: vec![0] }
    }
}

impl Dictionary {
    /// The dictionary that [`lines`](Self::lines) came from.
    pub fn from_lines(lines: String) -> Self {
        let ends = memchr::memchr_iter(b'\n', lines.as_bytes()).map(|at| at as u32 + 1);
        Self { starts: std::iter::once(0).chain(ends).collect(), lines }
    }

    /// The entries, a line each.
    pub fn lines(&self) -> &str {
        &self.lines
    }

    /// How many entries there are.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The entry with this id.
    #[inline]
    pub fn get(&self, id: u32) -> &str {
        &self.lines[self.starts[id as usize] as usize..self.starts[id as usize + 1] as usize - 1]
    }

    /// The entries in the order of their ids.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len() as u32).map(|id| self.get(id))
    }

    /// Adds an entry and returns its id.
    pub fn push(&mut self, entry: &str) -> u32 {
        self.lines.push_str(entry);
        self.lines.push('\n');
        self.starts.push(self.lines.len() as u32);
        self.len() as u32 - 1
    }
}

/// Builds a [`Dictionary`] of distinct strings, with ids in the order of first appearance.
#[derive(Default)]
pub struct Interner {
    dictionary: Dictionary,
    slots: HashTable<Slot>,
    hasher: RandomState,
}

/// Most words are told apart by `head` and `length` alone, without a look at the dictionary.
struct Slot {
    head: u64,
    length: u32,
    id: u32,
}

/// Eight bytes that, with the length, determine a string of up to eight bytes.
#[inline]
fn head(bytes: &[u8]) -> u64 {
    if let Some(first) = bytes.first_chunk() {
        u64::from_le_bytes(*first)
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u64::from(u32::from_le_bytes(*first)) << 32 | u64::from(u32::from_le_bytes(*last))
    } else {
        bytes.iter().fold(0, |head, &byte| head << 8 | u64::from(byte))
    }
}

impl Interner {
    /// The id of `entry`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, entry: &str) -> u32 {
        let Self { dictionary, slots, hasher } = self;
        let hash = |head: u64, entry: &str| match entry.len() {
            ..=8 => hasher.hash_one(head),
            _ => hasher.hash_one(entry),
        };
        let (head, length) = (head(entry.as_bytes()), entry.len() as u32);
        let found = slots.entry(
            hash(head, entry),
            |slot| {
                slot.head == head
                    && slot.length == length
                    && (length <= 8 || dictionary.get(slot.id) == entry)
            },
            |slot| hash(slot.head, dictionary.get(slot.id)),
        );
        match found {
            Entry::Occupied(slot) => slot.get().id,
            Entry::Vacant(slot) => slot.insert(Slot { head, length, id: dictionary.push(entry) }).get().id,
        }
    }

    /// The strings so far.
    pub fn dictionary(&self) -> &Dictionary {
        &self.dictionary
    }

    /// The strings, without the table that finds them.
    pub fn into_dictionary(self) -> Dictionary {
        self.dictionary
    }
}
