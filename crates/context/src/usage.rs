//! How each word is used, over all its occurrences. The counts add up from blocks to slices to the corpus, and the
//! table of evidence and the descriptions read them as shares.

use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;
use medphrase_candidates::Sentence;
use medphrase_store::{Array, Budget, Result, Scratch, Stored, Writer, varint};
use medphrase_tagger::Coarse;
use medphrase_text::Word;
use medphrase_vectors::{NeighbourSampler, WordSampling};
use rayon::prelude::*;

use crate::view::{ADJECTIVE, NOUN, PARTICIPLE, SentenceView};

const SECTION: &str = "word usage";

/// What is counted of a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WordUse {
    /// It occurs.
    Any,
    /// It is in a tagged sentence.
    Tagged,
    /// It stands where its capitals are its own.
    CaseShown,
    /// It is tagged as a noun.
    Noun,
    /// It is tagged as an adjective.
    Adjective,
    /// It is tagged as a participle.
    Participle,
    /// It is tagged as a verb.
    Verb,
    /// It opens a noun phrase.
    Opens,
    /// It ends a noun phrase.
    Closes,
    /// It is a noun phrase by itself.
    Alone,
    /// It is capitalised in mid-sentence.
    Capitalised,
    /// It is in a title.
    Title,
    /// It follows a hyphen.
    BoundLeft,
    /// It precedes a hyphen.
    BoundRight,
}

const USES: usize = WordUse::BoundRight as usize + 1;

/// Counts for the keys of one block.
#[derive(Default)]
pub(crate) struct BlockUsage {
    keys: Vec<KeyUsage>,
    /// By key, its id in the index, if it has one.
    ids: Vec<Option<u32>>,
}

/// All that the scan needs of a key, in one line of the cache.
#[derive(Clone)]
#[repr(align(64))]
struct KeyUsage {
    counts: [u32; USES],
    sampling: WordSampling,
}

impl BlockUsage {
    /// Makes room for the keys that are new since the last call.
    #[inline]
    pub fn learn(&mut self, sentence: &Sentence, neighbours: &NeighbourSampler) {
        for key in self.keys.len() as u32..sentence.keys.len() as u32 {
            let id = sentence.finder.id(key);
            self.ids.push(id);
            self.keys.push(KeyUsage {
                counts: [0; USES],
                sampling: neighbours.sampling(id),
            });
        }
    }

    /// Brings a word's counts into the cache.
    #[inline]
    pub fn prefetch(&self, word: &Word) {
        medphrase_store::prefetch(&self.keys[word.key as usize]);
    }

    /// Counts the word at `place`, and returns how its neighbours are sampled.
    #[inline]
    pub fn add(&mut self, view: &SentenceView, place: usize) -> WordSampling {
        let word = &view.sentence.words[place];
        let tag = view.tag(word.head);
        let is_tagged = view.tags.is_some();
        let opens = is_tagged & view.opens_noun_phrase(place);
        let closes = view.closes_noun_phrase(place);
        let holds = [
            true,
            is_tagged,
            view.shows_case(place),
            tag == NOUN,
            tag == ADJECTIVE,
            tag == PARTICIPLE,
            tag == Coarse::Verb as u8,
            opens,
            closes,
            opens & closes,
            view.shows_case(place) & view.shape(place).is_capitalised,
            view.is_title,
            view.is_bound(place),
            view.is_bound(place + 1),
        ];
        let KeyUsage { counts, sampling } = &mut self.keys[word.key as usize];
        for (count, holds) in counts.iter_mut().zip(holds) {
            *count = count.wrapping_add(holds.into());
        }
        *sampling
    }
}

/// Counts for the words of one slice, by their ids in the index.
#[derive(Default)]
pub(crate) struct SliceUsage(HashMap<u32, [u32; USES]>);

impl SliceUsage {
    pub fn add(&mut self, block: BlockUsage) {
        for (id, key) in block.ids.into_iter().zip(block.keys) {
            let Some(id) = id else { continue };
            let totals = self.0.entry(id).or_default();
            for (total, count) in totals.iter_mut().zip(key.counts) {
                *total += count;
            }
        }
    }

    /// Each word's id and its counts.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (id, counts) in &self.0 {
            for &number in [id].into_iter().chain(counts) {
                varint::put(&mut bytes, number.into());
            }
        }
        bytes
    }
}

/// Adds up what the slices have encoded, and stores each word's shares.
pub(crate) fn write_usage(
    slices: impl ParallelIterator<Item = Result<Vec<u8>>>,
    vocabulary: usize,
    budget: Budget,
    writer: &Writer,
) -> Result<()> {
    let mut totals = Scratch::<u64>::zeroed(vocabulary * USES, budget)?;
    let atomics = totals.atomics();
    slices.try_for_each(|bytes| {
        let mut rest = &bytes?[..];
        while !rest.is_empty() {
            let id = varint::take(&mut rest) as usize;
            for total in &atomics[id * USES..][..USES] {
                let count = varint::take(&mut rest);
                if count > 0 {
                    total.fetch_add(count, Relaxed);
                }
            }
        }
        Ok(())
    })?;
    writer.stream(SECTION, |put| {
        let mut words = totals.chunks(USES);
        words.try_for_each(|counts| put(bytemuck::bytes_of(&shares(counts))))
    })
}

/// For each use, its share of the occurrences that could show it.
fn shares(counts: &[u64]) -> [f32; USES] {
    use WordUse::*;
    let mut among = [Tagged; USES];
    among[Capitalised as usize] = CaseShown;
    for of_any in [Any, Tagged, CaseShown, Title, BoundLeft, BoundRight] {
        among[of_any as usize] = Any;
    }
    std::array::from_fn(|at| counts[at] as f32 / counts[among[at] as usize].max(1) as f32)
}

/// How every indexed word is used.
pub struct WordUsage(Array<[f32; USES]>);

impl WordUsage {
    pub(crate) fn read(stored: &Stored) -> Result<Self> {
        stored.array(SECTION).map(Self)
    }

    /// For the word with this id, the share of each use among the occurrences that could show it.
    #[inline]
    pub fn shares(&self, word: u32) -> impl Fn(WordUse) -> f32 {
        let shares = &self.0[word as usize];
        move |of| shares[of as usize]
    }
}
