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
const MOST_HITS: usize = 5_000;
const MOST_READ: usize = 50_000;
/// Reading an entry takes about as long as marking this many in a set.
const COST_OF_READING: usize = 64;
/// Typed words that are all more frequent than this are first sought among the likeliest entries alone.
const COMMON: usize = 20 * MOST_HITS;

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
    /// What each phrasing found last. It holds for as long as its words have the same leeway.
    findings: Vec<Finding>,
}

#[derive(Clone, Default)]
struct Finding {
    leeways: Vec<(u8, bool)>,
    hits: Vec<Hit>,
}

impl<'a> Search<'a> {
    pub fn new(index: &'a Index, phrasings: &'a [Phrasing]) -> Self {
        Self {
            index,
            phrasings,
            meanings: HashMap::new(),
            findings: vec![Finding::default(); phrasings.len()],
        }
    }

    /// The hits of all the phrasings, best first. A name may come several times.
    pub fn hits(&mut self, tolerance: Tolerance) -> Vec<Hit> {
        let mut hits = Vec::new();
        for (number, phrasing) in self.phrasings.iter().enumerate() {
            let applies = match tolerance {
                Tolerance::NoError => true,
                Tolerance::OneError | Tolerance::TwoErrors => phrasing.may_have_errors,
                Tolerance::LastResort => phrasing.may_have_errors && phrasing.words.len() > 1,
            };
            if applies {
                self.update_finding(number, tolerance);
                hits.extend(&self.findings[number].hits);
            }
        }
        // A name with an error in each of two words must wait for those with two errors in one word.
        hits.retain(|hit: &Hit| tolerance > Tolerance::OneError || hit.errors <= 1);
        hits.sort_unstable();
        hits
    }

    fn update_finding(&mut self, number: usize, tolerance: Tolerance) {
        let index = self.index;
        let phrasing = &self.phrasings[number];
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
        let leeways = Vec::from_iter(typed.iter().map(|meanings| meanings.leeway()));
        if leeways != self.findings[number].leeways {
            let hits = first_hits(index, phrasing, &typed);
            self.findings[number] = Finding { leeways, hits };
        }
    }
}

/// The hits among the entries in their order, until one of the limits is reached.
fn first_hits(index: &Index, phrasing: &Phrasing, typed: &[&Meanings]) -> Vec<Hit> {
    let are_common = typed.iter().all(|meanings| meanings.frequency > COMMON);
    let divisors: &[usize] = if are_common { &[32, 6, 1] } else { &[1] };
    let mut hits = Vec::new();
    let mut words = Vec::new();
    let mut read = 0;
    let mut start = 0;
    for divisor in divisors {
        let end = index.entry_count() / divisor;
        for entry in
            members(&candidates(index, typed, end)).filter(|&entry| entry as usize >= start)
        {
            hits.extend(score(index.entry(entry), phrasing, typed, &mut words));
            read += 1;
            if hits.len() == MOST_HITS || read == MOST_READ {
                return hits;
            }
        }
        start = end;
    }
    hits
}

/// A set that holds every entry before `end` that has a meaning of each typed word, and maybe some more.
fn candidates(index: &Index, typed: &[&Meanings], end: usize) -> Vec<u64> {
    let mut rarest_first = typed.to_vec();
    rarest_first.sort_by_key(|meanings| meanings.frequency);
    rarest_first.dedup_by(|one, other| std::ptr::eq(*one, *other));
    let mut set = Vec::new();
    let mut count = usize::MAX;
    for meanings in rarest_first {
        // Reading a few entries is quicker than marking those of a common word. It must not use up the limit, though.
        let to_mark = meanings.frequency as u64 * end as u64 / index.entry_count() as u64;
        if count <= MOST_READ / 4 && ((count * COST_OF_READING) as u64) < to_mark {
            break;
        }
        let mut marked = vec![0_u64; end.div_ceil(64)];
        for &word in &meanings.words {
            for entry in index
                .entries_with(word)
                .take_while(|&entry| (entry as usize) < end)
            {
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
