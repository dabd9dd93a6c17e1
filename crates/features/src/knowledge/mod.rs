//! What the known terms, also those that the corpus lacks, say of a phrase.
//!
//! A phrase's own family never counts, so a known term has the evidence that it would have if it were new.

mod patterns;
mod swaps;
mod table;

use std::sync::atomic::Ordering::Relaxed;

use medphrase_index::Index;
use medphrase_lexicon::{Lexicon, Terms};
use medphrase_store::{Budget, Result, Scratch};
use medphrase_text::MAX_WORDS;
use rayon::prelude::*;

use self::patterns::{Hashes, Pattern, Words, letters, pair};
use self::swaps::{Support, Swaps};
use self::table::{Builder, Entry, PatternTable};
use crate::Selection;
use crate::column::Record;
use crate::column::Source::{self, Analogy, Inside, Siblings};
use crate::priority::mix;
use crate::vectors::{Vectors, similarity};

/// Turns a pattern into its twin, which only the known terms that occur in the corpus have.
const IN_CORPUS: u64 = 0x5851_f42d_4c95_7f2d;
const NO_WORD: u32 = u32::MAX;
/// A phrase is compared with this many of its siblings at most.
const MOST_SIBLINGS: usize = 400;

pub(crate) struct Knowledge<'a> {
    index: &'a Index,
    /// By word id.
    hashes: Vec<Hashes>,
    table: PatternTable,
    swaps: Swaps,
    /// How many candidates have each of the patterns that rates are computed for, by hash. Collisions are rare,
    /// and only blur a rate.
    candidates: Scratch<u64>,
}

/// The patterns for which the share of candidates that are known is evidence.
fn rated(words: Words) -> [u64; 8] {
    let (all, [a, b, c, d]) = (words.0, words.endings());
    let ends = [Pattern::Begins.of(&all[..1]), Pattern::Ends.of(&all[all.len() - 1..])];
    [
        ends[0],
        ends[1],
        a,
        b,
        c,
        d,
        Pattern::OtherFirst.of(&all[1..]),
        Pattern::OtherLast.of(&all[..all.len() - 1]),
    ]
}

const RATED: [(Source, &str, &str); 8] = [
    (Source::Words, "first word", "begin with its first word"),
    (Source::Words, "last word", "end with its last word"),
    (Source::Words, "first ending", "begin with a word that ends like its first"),
    (Source::Words, "last ending", "end with a word that ends like its last"),
    (Source::Words, "ending and last", "have its last word, and a first that ends like its own"),
    (Source::Words, "first and ending", "have its first word, and a last that ends like its own"),
    (Siblings, "other first", "differ from it in just the first word"),
    (Siblings, "other last", "differ from it in just the last word"),
];

impl<'a> Knowledge<'a> {
    pub fn new(
        index: &'a Index,
        lexicon: &Lexicon,
        selection: &Selection,
        stands_whole: impl Fn(u32) -> bool + Sync,
        budget: Budget,
    ) -> Result<Self> {
        let hashes: Vec<Hashes> =
            (0..index.vocabulary() as u32).map(|word| Hashes::of(index.word(word))).collect();
        let of_row =
            |row: u32| index.row(row).words.iter().map(|&word| hashes[word as usize]).collect::<Vec<_>>();
        let (builder, frames) = (Builder::new(budget)?, Builder::new(budget)?);
        let counts = lexicon
            .map_shards(|terms| add_terms(terms, index, [&builder, &frames]))
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        let [mut written, framed] = [0, 1].map(|table| counts.iter().map(|counts| counts[table]).sum());
        let swaps = Swaps::new(frames.finish(framed, budget)?, index.vocabulary(), budget)?;

        let mut writer = builder.writer();
        for row in &selection.known {
            let words = of_row(row);
            let family = mix(Words(&words).family()) as u32;
            rated(Words(&words)).into_iter().try_for_each(|pattern| {
                writer.push(Entry { pattern: pattern ^ IN_CORPUS, family, word: NO_WORD })
            })?;
        }
        written += writer.finish()?;

        let mut candidates = Scratch::<u64>::zeroed(4 * index.rows() as usize + 1024, budget.share(16))?;
        let slots = candidates.atomics();
        (0..index.rows())
            .into_par_iter()
            .filter(|&row| selection.candidates.contains(row) && stands_whole(row))
            .for_each(|row| {
                for pattern in rated(Words(&of_row(row))) {
                    slots[(pattern >> 1) as usize % slots.len()]
                        .fetch_add(1 << (32 * (pattern & 1)), Relaxed);
                }
            });
        Ok(Self { index, table: builder.finish(written, budget)?, hashes, swaps, candidates })
    }

    pub fn record(&self, out: &mut impl Record, vectors: &Vectors, row: u32, stands_whole: bool, seed: u64) {
        let ids = self.index.row(row).words;
        let hashes: Vec<Hashes> = ids.iter().map(|&word| self.hashes[word as usize]).collect();
        let words = Words(&hashes);
        let phrase = Phrase {
            knowledge: self,
            words,
            is_listed: !self.table.get(words.of_family()).is_empty(),
            family: mix(words.family()) as u32,
            noise: mix(words.family() ^ seed),
        };
        phrase.rates(out, stands_whole);
        phrase.words(out);
        phrase.inside(out, &self.index.key(row));
        phrase.analogy(out, vectors, ids);
        phrase.swaps(out, ids);
    }
}

/// Returns how many patterns and how many frames were written.
fn add_terms(terms: &mut Terms, index: &Index, [patterns, frames]: [&Builder; 2]) -> Result<[usize; 2]> {
    let (mut patterns, mut frames) = (patterns.writer(), frames.writer());
    let (mut hashes, mut ids, mut entries) = (Vec::new(), Vec::new(), Vec::new());
    while let Some((key, listing)) = terms.next_term() {
        hashes.clear();
        hashes.extend(key.split(' ').map(Hashes::of));
        if hashes.len() > MAX_WORDS {
            continue;
        }
        ids.clear();
        ids.extend(key.split(' ').map(|word| index.word_id(word).unwrap_or(NO_WORD)));
        let (words, family) = (Words(&hashes), mix(Words(&hashes).family()) as u32);
        let mut add = |pattern, open: Option<usize>| {
            entries.push(Entry { pattern, family, word: open.map_or(NO_WORD, |place| ids[place]) })
        };
        add(Pattern::Whole.of(&hashes), None);
        add(letters(key), None);
        add(words.of_family(), None);
        if listing.is_natural() && hashes.len() > 1 {
            words.for_each_pattern(|place| ids[place] != NO_WORD, add);
            words
                .frames()
                .try_for_each(|(place, pattern)| frames.push(Entry { pattern, family, word: ids[place] }))?;
        }
        entries.drain(..).try_for_each(|entry| patterns.push(entry))?;
    }
    Ok([patterns.finish()?, frames.finish()?])
}

/// A count, moved by up to a fifth.
///
/// Leaving one's own family out is not enough: among phrases that share a word, the known ones would show one
/// less than the rest, and a model could read their labels from that. The smallest counts are left exact, since
/// so few phrases cannot be told apart from all others.
#[inline]
fn blurred(count: f32, noise: u64) -> f32 {
    let uniform = (mix(noise) >> 40) as f32 / (1 << 23) as f32 - 1.0;
    count + 0.2 * uniform * (count - 2.0).max(0.0)
}

struct Phrase<'a> {
    knowledge: &'a Knowledge<'a>,
    words: Words<'a>,
    family: u32,
    /// Whether the lexicon has its family. For most phrases it has not, and nothing need be left out.
    is_listed: bool,
    noise: u64,
}

impl Phrase<'_> {
    /// About how many other families have a pattern.
    #[inline]
    fn count_in(&self, table: &PatternTable, pattern: u64) -> f32 {
        let entries = table.get(pattern);
        let others = (entries.len()
            - usize::from(
                self.is_listed && entries.binary_search_by_key(&self.family, |entry| entry.family).is_ok(),
            )) as f32;
        blurred(others, self.noise ^ pattern)
    }

    #[inline]
    fn count(&self, pattern: u64) -> f32 {
        self.count_in(&self.knowledge.table, pattern)
    }

    fn swaps(&self, out: &mut impl Record, ids: &[u32]) {
        let mut places = [Support::default(); 3];
        for (place, frame) in self.words.frames() {
            let support = self.knowledge.swaps.support(
                frame,
                ids[place],
                self.is_listed.then_some(self.family),
                self.noise,
            );
            let kept = &mut places[usize::from(place > 0) + usize::from(place + 1 == ids.len())];
            *kept = if support.best >= kept.best { support } else { *kept };
        }
        for (name, support) in ["first", "inner", "last"].into_iter().zip(places) {
            let meaning = format_args!(
                "times that the lexicon swaps its {name} word for one that makes a known term of it"
            );
            out.number(Analogy, format_args!("{name} swaps"), meaning, support.shared);
            let meaning = format_args!(
                "how readily the lexicon swaps its {name} word for one that makes a known term of it"
            );
            out.number(Analogy, format_args!("{name} swap"), meaning, support.best);
            let meaning = format_args!(
                "how readily the lexicon swaps its {name} word for any that make known terms of it"
            );
            out.number(Analogy, format_args!("{name} swap total"), meaning, support.total);
        }
    }

    fn anywhere(&self, words: &[Hashes]) -> f32 {
        [Pattern::Begins, Pattern::Ends, Pattern::Holds]
            .iter()
            .map(|pattern| self.count(pattern.of(words)))
            .sum()
    }

    fn rates(&self, out: &mut impl Record, is_counted: bool) {
        let slots = &self.knowledge.candidates;
        for (pattern, (source, name, relation)) in rated(self.words).into_iter().zip(RATED) {
            let candidates = (slots[(pattern >> 1) as usize % slots.len()] >> (32 * (pattern & 1))) as u32;
            let others = candidates.saturating_sub(is_counted.into()) as f32;
            let (terms, in_corpus) = (self.count(pattern), self.count(pattern ^ IN_CORPUS));
            out.number(
                source,
                format_args!("{name} terms"),
                format_args!("known terms that {relation}"),
                terms,
            );
            let meaning = format_args!("the share of known terms among the candidates that {relation}");
            out.number(source, format_args!("{name} rate"), meaning, (in_corpus + 0.1) / (others + 4.0));
            let meaning = format_args!("known terms for each candidate, among those that {relation}");
            out.number(source, format_args!("{name} ratio"), meaning, (terms + 0.3) / (others + 3.0));
        }
    }

    fn words(&self, out: &mut impl Record) {
        use Source::Words as Group;
        let (words, length) = (self.words.0, self.words.0.len());
        let is_known = |words: &[Hashes]| self.count(Pattern::Whole.of(words)).min(1.0);
        for (end, word, other_end, opposite) in [
            ("first", &words[..1], "end", Pattern::Ends),
            ("last", &words[length - 1..], "begin", Pattern::Begins),
        ] {
            out.flag(
                Group,
                format_args!("{end} word known"),
                format_args!("its {end} word is a known term"),
                is_known(word),
            );
            let meaning = format_args!("known terms that {other_end} with its {end} word");
            out.number(Group, format_args!("{end} word opposite"), meaning, self.count(opposite.of(word)));
            let meaning = format_args!("known terms with its {end} word in the middle");
            out.number(Group, format_args!("{end} word inner"), meaning, self.count(Pattern::Holds.of(word)));
        }
        let long = f32::from(length > 2);
        out.flag(
            Group,
            "suffix known",
            "less its first word, it is a known phrase",
            long * is_known(&words[1..]),
        );
        out.flag(
            Group,
            "prefix known",
            "less its last word, it is a known phrase",
            long * is_known(&words[..length - 1]),
        );
        let without = |place: usize| [&words[..place], &words[place + 1..]].concat();
        let shortened = (1..length - 1).map(|place| is_known(&without(place))).fold(0.0, f32::max);
        out.flag(Group, "shortened known", "less an inner word, it is a known phrase", shortened);
        let rarest = words
            .chunks(1)
            .filter(|word| !word[0].is_connector)
            .map(|word| self.anywhere(word))
            .fold(1e9, f32::min);
        out.number(
            Group,
            "strangest word",
            "known terms with the word of it that the lexicon uses least",
            rarest,
        );
    }

    fn inside(&self, out: &mut impl Record, key: &str) {
        let (words, length) = (self.words.0, self.words.0.len());
        out.number(
            Inside,
            "begins terms",
            "longer known terms that begin with it",
            self.count(Pattern::Begins.of(words)),
        );
        out.number(
            Inside,
            "ends terms",
            "longer known terms that end with it",
            self.count(Pattern::Ends.of(words)),
        );
        out.number(
            Inside,
            "inside terms",
            "longer known terms with it in the middle",
            self.count(Pattern::Holds.of(words)),
        );
        out.number(
            Inside,
            "one before",
            "known terms that are it after one more word",
            self.count(Pattern::OtherFirst.of(words)),
        );
        out.number(
            Inside,
            "one after",
            "known terms that are it before one more word",
            self.count(Pattern::OtherLast.of(words)),
        );
        out.number(
            Inside,
            "one more",
            "known terms with its words, in any order, and one more",
            self.count_in(&self.knowledge.swaps.frames, self.words.one_more()),
        );
        let long = f32::from(length > 2);
        out.number(
            Inside,
            "first pair",
            "known terms that begin with its first two words",
            long * self.count(Pattern::Begins.of(&words[..2])),
        );
        out.number(
            Inside,
            "last pair",
            "known terms that end with its last two words",
            long * self.count(Pattern::Ends.of(&words[length - 2..])),
        );
        out.number(
            Inside,
            "frame",
            "known terms with its first and its last word",
            self.count(self.words.frame()),
        );
        out.number(
            Inside,
            "both ends",
            "known terms that hold its first and last word anywhere",
            self.count(pair(self.words.first(), self.words.last())),
        );
        let adjacent =
            words.windows(2).map(|two| self.anywhere(two) + long * self.count(Pattern::Whole.of(two)));
        out.number(
            Inside,
            "strangest pair",
            "known terms with the two adjacent words of it that the lexicon uses least",
            adjacent.fold(1e9, f32::min),
        );
        let loosest = self.words.pairs().map(|pattern| self.count(pattern)).fold(1e9, f32::min);
        out.number(
            Inside,
            "loosest pair",
            "known terms with the two words of it that they hold together least",
            loosest,
        );
        out.number(
            Siblings,
            "same stems",
            "known terms whose words begin like its own",
            self.count(self.words.stems()),
        );
        out.number(
            Siblings,
            "same letters",
            "known terms that differ from it only in spaces",
            self.count(letters(key)),
        );
    }

    fn analogy(&self, out: &mut impl Record, vectors: &Vectors, ids: &[u32]) {
        let (words, last) = (self.words.0, ids.len() - 1);
        for (end, pattern, word) in [
            ("first", Pattern::OtherFirst.of(&words[1..]), ids[0]),
            ("last", Pattern::OtherLast.of(&words[..last]), ids[last]),
        ] {
            let siblings =
                self.knowledge.table.get(pattern).iter().filter(|entry| entry.family != self.family);
            let theirs = siblings.filter_map(|entry| vectors.get(entry.word)).take(MOST_SIBLINGS);
            let (mut best, mut weight) = ([-0.25f32; 3], 0.0);
            for mut likeness in vectors
                .get(word)
                .into_iter()
                .flat_map(|own| theirs.clone().map(move |other| similarity(own, other)))
            {
                weight += likeness.max(0.0).powi(4);
                for slot in &mut best {
                    (*slot, likeness) = (slot.max(likeness), slot.min(likeness));
                }
            }
            let meaning =
                format_args!("how like its {end} word is to the nearest that a known term has in its place");
            out.number(Analogy, format_args!("{end} analogy"), meaning, best[0]);
            let meaning = format_args!(
                "how like its {end} word is to the three nearest that known terms have in its place"
            );
            out.number(
                Analogy,
                format_args!("{end} analogy of three"),
                meaning,
                best.iter().sum::<f32>() / 3.0,
            );
            let meaning =
                format_args!("known terms with a like word in place of its {end}, weighted by likeness");
            out.number(
                Analogy,
                format_args!("{end} analogies"),
                meaning,
                blurred(weight, self.noise ^ pattern),
            );
        }
    }
}
