//! The stored index. It maps the file that `build.rs` wrote, and every later stage uses it to go
//! from a phrase to its row, and from a row to its words and counts.

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use fst::raw::Fst;
use medphrase_ngram::Tally;
use medphrase_store::{Array, Format, Result, Stored};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::tallies::Tallies;
use crate::word_ids;

/// Nearly every key fits in this many bytes, and so needs only one allocation.
const USUAL_KEY_BYTES: usize = 48;

/// The format of indexes.
pub const FORMAT: Format = Format {
    kind: *b"index   ",
    version: 1,
};

/// Totals over the corpus.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// All words, stop words included.
    pub words: u64,
    /// Distinct n-grams of any frequency.
    pub distinct: u64,
    /// Those that reach the minimum count.
    pub rows: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Meta {
    pub summary: Summary,
    /// For each partition, the id of its first word and how many rows it has.
    pub partitions: Vec<(u32, u32)>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_word_rows: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_long_names: bool,
}

/// The n-grams whose first words lie in one range.
pub(crate) struct Partition {
    first_word: u32,
    pub rows: Range<u32>,
    /// They are checked when they are first needed. `None` stands for damage.
    tables: OnceLock<Option<Tables>>,
}

/// The stored rows of a partition.
pub(crate) struct Tables {
    /// From the ids of an n-gram's words to its place in the partition.
    fst: Fst<Array<u8>>,
    pub words: Array<u32>,
    pub word_starts: Array<u32>,
    pub tallies: Tallies,
}

impl Tables {
    fn open(stored: &Stored, number: usize) -> Result<Self> {
        let fst = Fst::new(stored.array(&format!("{number}/rows"))?);
        Ok(Self {
            fst: fst.map_err(|fault| stored.damaged(fault))?,
            words: stored.array(&format!("{number}/words"))?,
            word_starts: stored.array(&format!("{number}/word starts"))?,
            tallies: Tallies::open(stored, number)?,
        })
    }
}

/// An indexed n-gram.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// The ids of its words.
    pub words: &'a [u32],
    /// Its counts.
    pub tally: Tally,
}

/// The counts of a word.
#[derive(Clone, Copy, Debug)]
pub struct WordCounts<'a> {
    /// Its counts in the corpus.
    pub tally: &'a Tally,
    /// How many distinct n-grams, of any frequency, begin with it.
    pub begins: u64,
    /// How many end with it.
    pub ends: u64,
}

/// The words and n-grams of a corpus that reach the minimum count.
pub struct Index {
    stored: Stored,
    summary: Summary,
    word_ids: Array<word_ids::Slot>,
    pub(crate) word_bytes: Array<u8>,
    pub(crate) word_starts: Array<u64>,
    word_tallies: Array<Tally>,
    begins: Array<u64>,
    ends: Array<u64>,
    pub(crate) partitions: Vec<Partition>,
    pub(crate) has_word_rows: bool,
    long_names: Option<Array<u32>>,
}

/// How many bytes a word id takes in an FST key. Keys are big-endian, so they sort as the ids do.
pub(crate) fn key_width(vocabulary: usize) -> usize {
    (usize::BITS - vocabulary.leading_zeros())
        .div_ceil(8)
        .max(1) as usize
}

/// The FST key of some words: the low `width` bytes of each id.
pub(crate) fn key_bytes(words: &[u32], width: usize) -> impl Iterator<Item = u8> {
    words.iter().flat_map(move |word| {
        word.to_be_bytes()
            .into_iter()
            .skip(size_of::<u32>() - width)
    })
}

impl Index {
    /// Opens what [`build`](crate::build()) wrote, and checks all of it.
    pub fn open(path: &Path) -> Result<Self> {
        let index = Self::open_lazily(path)?;
        let numbers = (0..index.partitions.len()).into_par_iter();
        numbers.for_each(|number| {
            index.tables(number);
        });
        index.check()?;
        Ok(index)
    }

    /// Opens it for a few questions. Only the vocabulary is checked now, and each partition of the rows when it is
    /// first needed. A damaged one then seems empty, so call [`check`](Self::check) before trusting any answer.
    pub fn open_lazily(path: &Path) -> Result<Self> {
        let stored = Stored::open(path, FORMAT)?;
        let meta: Meta = stored.meta()?;
        let mut end = 0;
        let partition = |&(first_word, rows): &(u32, u32)| {
            end += rows;
            Partition {
                first_word,
                rows: end - rows..end,
                tables: OnceLock::new(),
            }
        };
        Ok(Self {
            partitions: meta.partitions.iter().map(partition).collect(),
            summary: meta.summary,
            has_word_rows: meta.has_word_rows,
            long_names: meta
                .has_long_names
                .then(|| stored.array("long names"))
                .transpose()?,
            word_ids: stored.array("word ids")?,
            word_bytes: stored.array("words")?,
            word_starts: stored.array("word starts")?,
            word_tallies: stored.array("word tallies")?,
            begins: stored.array("begins")?,
            ends: stored.array("ends")?,
            stored,
        })
    }

    /// Fails if any partition that has been needed so far is damaged.
    pub fn check(&self) -> Result<()> {
        let is_damaged = |partition: &Partition| matches!(partition.tables.get(), Some(None));
        match self.partitions.iter().position(is_damaged) {
            Some(number) => Tables::open(&self.stored, number).map(drop),
            None => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn tables(&self, partition: usize) -> Option<&Tables> {
        let open = || Tables::open(&self.stored, partition).ok();
        self.partitions[partition].tables.get_or_init(open).as_ref()
    }

    /// Totals over the corpus.
    pub fn summary(&self) -> Summary {
        self.summary
    }

    /// How many n-grams are indexed.
    pub fn rows(&self) -> u32 {
        self.summary.rows
    }

    /// The rows that are long names, in rising order.
    pub fn long_names(&self) -> &[u32] {
        self.long_names.as_deref().unwrap_or_default()
    }

    /// How many words are indexed.
    pub fn vocabulary(&self) -> usize {
        self.word_tallies.len()
    }

    /// The id of the word with this key.
    pub fn word_id(&self, key: &str) -> Option<u32> {
        word_ids::likely_ids(&self.word_ids, key).find(|&id| self.word_bytes(id) == key.as_bytes())
    }

    /// The key of a word.
    #[inline]
    pub fn word(&self, id: u32) -> &str {
        str::from_utf8(self.word_bytes(id)).unwrap_or_default()
    }

    /// The same, without the check that it is text, which takes most of the time.
    #[inline]
    pub fn word_bytes(&self, id: u32) -> &[u8] {
        let starts = &self.word_starts[id as usize..];
        &self.word_bytes[starts[0] as usize..starts[1] as usize]
    }

    /// The counts of a word.
    #[inline]
    pub fn word_counts(&self, id: u32) -> WordCounts<'_> {
        let id = id as usize;
        WordCounts {
            tally: &self.word_tallies[id],
            begins: self.begins[id],
            ends: self.ends[id],
        }
    }

    /// An n-gram by its number, which is below [`rows`](Self::rows).
    #[inline]
    pub fn row(&self, row: u32) -> Row<'_> {
        let number = self.partitions.partition_point(|part| part.rows.end <= row);
        let Some(tables) = self.tables(number) else {
            return Row {
                words: &[0],
                tally: Tally::default(),
            };
        };
        let at = (row - self.partitions[number].rows.start) as usize;
        let starts = &tables.word_starts[at..];
        Row {
            words: &tables.words[starts[0] as usize..starts[1] as usize],
            tally: tables.tallies.get(at),
        }
    }

    /// The key of an n-gram: those of its words, with a space between them.
    pub fn key(&self, row: u32) -> String {
        let mut key = Vec::with_capacity(USUAL_KEY_BYTES);
        for &word in self.row(row).words {
            key.extend_from_slice(self.word_bytes(word));
            key.push(b' ');
        }
        key.pop();
        String::from_utf8(key).unwrap_or_default()
    }

    /// The number of the n-gram with these words.
    pub fn find(&self, words: &[u32]) -> Option<u32> {
        let number = self.partition_of(*words.first()?);
        let mut key = [0; size_of::<u32>() * medphrase_text::MAX_WORDS];
        let mut length = 0;
        for byte in key_bytes(words, key_width(self.vocabulary())) {
            *key.get_mut(length)? = byte;
            length += 1;
        }
        let offset = self.tables(number)?.fst.get(&key[..length])?;
        Some(self.partitions[number].rows.start + offset.value() as u32)
    }

    /// The number of the n-gram with this key.
    pub fn find_key(&self, key: &str) -> Option<u32> {
        let words: Option<Vec<u32>> = key.split(' ').map(|word| self.word_id(word)).collect();
        self.find(&words?)
    }

    pub(crate) fn partition_of(&self, first_word: u32) -> usize {
        self.partitions
            .partition_point(|part| part.first_word <= first_word)
            - 1
    }
}
