//! Finds the names that have a word for each typed word, and scores them.
//!
//! The entries of the rarest typed words are intersected as sets of bits, which costs the same however many words a
//! half-typed one stands for. What is left is read in the index's order, likeliest first, up to a fixed number.

use std::collections::HashMap;

use crate::index::{Entry, Index};
use crate::meanings::{Meanings, Tolerance};
use crate::penalty;
use crate::phrasings::Phrasing;

/// A phrasing's search ends after so many matches, or after reading so many entries.
const MOST_HITS: usize = 20_000;
const MOST_READ: usize = 100_000;
/// Reading an entry takes about as long as marking this many in a set.
const COST_OF_READING: usize = 16;

/// A name that matches. A lesser hit is a better one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hit {
    pub errors: u8,
    penalty: u32,
    length: u32,
    pub name: u32,
}

/// The search for one typed text, which can be repeated with a greater tolerance.
pub(crate) struct Search<'a> {
    index: &'a Index,
    phrasings: &'a [Phrasing],
    /// Those of each word, and whether it is the last. The phrasings and the repeats share them.
    meanings: HashMap<(&'a str, bool), Meanings<'a>>,
}

impl<'a> Search<'a> {
    pub fn new(index: &'a Index, phrasings: &'a [Phrasing]) -> Self {
        Self {
            index,
            phrasings,
            meanings: HashMap::new(),
        }
    }

    /// The hits of all the phrasings, best first. A name may come several times.
    pub fn hits(&mut self, tolerance: Tolerance) -> Vec<Hit> {
        let mut hits = Vec::new();
        for phrasing in self.phrasings {
            let applies = match tolerance {
                Tolerance::NoError => true,
                Tolerance::OneError | Tolerance::TwoErrors => phrasing.may_have_errors,
                Tolerance::LastResort => phrasing.may_have_errors && phrasing.words.len() > 1,
            };
            if applies {
                self.add_hits(phrasing, tolerance, &mut hits);
            }
        }
        // A name with an error in each of two words must wait for those with two errors in one word.
        hits.retain(|hit| tolerance > Tolerance::OneError || hit.errors <= 1);
        hits.sort_unstable();
        hits
    }

    fn add_hits(&mut self, phrasing: &'a Phrasing, tolerance: Tolerance, hits: &mut Vec<Hit>) {
        let index = self.index;
        let typed = (1..).zip(&phrasing.words).map(|(count, word)| {
            (
                word.as_str(),
                phrasing.is_open && count == phrasing.words.len(),
            )
        });
        for (word, is_last) in typed.clone() {
            let find = || Meanings::of(index, word, is_last);
            let meanings = self.meanings.entry((word, is_last)).or_insert_with(find);
            meanings.widen(tolerance);
            if meanings.frequency == 0 {
                return;
            }
        }
        let typed = Vec::from_iter(typed.map(|word| &self.meanings[&word]));
        let mut words = Vec::new();
        let candidates = candidates(index, &typed);
        let found = members(&candidates)
            .take(MOST_READ)
            .filter_map(|entry| score(index.entry(entry), phrasing, &typed, &mut words));
        hits.extend(found.take(MOST_HITS));
    }
}

/// A set that holds every entry with a meaning of each typed word, and maybe some more.
fn candidates(index: &Index, typed: &[&Meanings]) -> Vec<u64> {
    let mut rarest_first = typed.to_vec();
    rarest_first.sort_by_key(|meanings| meanings.frequency);
    rarest_first.dedup_by(|one, other| std::ptr::eq(*one, *other));
    let mut set = Vec::new();
    let mut count = usize::MAX;
    for meanings in rarest_first {
        if count <= MOST_READ && count * COST_OF_READING < meanings.frequency {
            break;
        }
        let mut marked = vec![0_u64; index.entry_count().div_ceil(64)];
        for &word in &meanings.words {
            for entry in index.entries_with(word) {
                marked[entry as usize / 64] |= 1 << (entry % 64);
            }
        }
        marked
            .iter_mut()
            .zip(&set)
            .for_each(|(bits, before)| *bits &= before);
        set = marked;
        count = set.iter().map(|bits| bits.count_ones() as usize).sum();
    }
    set
}

fn members(set: &[u64]) -> impl Iterator<Item = u32> {
    (0_u32..).zip(set).flat_map(|(block, &bits)| {
        let mut left = bits;
        std::iter::from_fn(move || {
            let lowest = (left != 0).then(|| left.trailing_zeros())?;
            left &= left - 1;
            Some(block * 64 + lowest)
        })
    })
}

/// Gives each typed word in turn the best of the entry's words that is still free. `words` is scratch space.
fn score(
    entry: Entry,
    phrasing: &Phrasing,
    typed: &[&Meanings],
    words: &mut Vec<u32>,
) -> Option<Hit> {
    words.clear();
    words.extend(entry.words);
    let mut hit = Hit {
        errors: 0,
        penalty: entry.penalty + phrasing.penalty,
        length: entry.length,
        name: entry.name,
    };
    let mut taken = 0_u64;
    let mut next_place = 0;
    let mut is_scattered = false;
    let mut is_incomplete = typed.len() < words.len();
    for (number, meanings) in typed.iter().enumerate() {
        let must_follow = phrasing.second_half == Some(number);
        let (_, is_elsewhere, fit, place) = (0..words.len())
            .filter(|&place| taken >> place & 1 == 0 && (place == next_place || !must_follow))
            .filter_map(|place| {
                let fit = meanings.fit(words[place])?;
                Some((fit.errors, place != next_place, fit, place))
            })
            .min()?;
        taken |= 1 << place;
        next_place = place + 1;
        hit.errors += fit.errors;
        hit.penalty += u32::from(fit.penalty);
        is_incomplete |= fit.is_half_typed;
        if number == 0 {
            hit.penalty += penalty::LATE_START * u32::from(is_elsewhere);
        } else {
            is_scattered |= is_elsewhere;
        }
    }
    hit.penalty += penalty::SCATTERED * u32::from(is_scattered);
    hit.penalty += penalty::INCOMPLETE * u32::from(is_incomplete);
    Some(hit)
}
