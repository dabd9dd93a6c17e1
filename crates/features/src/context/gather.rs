//! The scan behind the default profile's evidence: one pass that samples each phrase's occurrences, and counts
//! what needs all of them.

use std::cmp::Reverse;
use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use medphrase_index::{Index, Match};
use medphrase_ingest::{Annotation, LiveBlock};
use medphrase_store::{Bits, Budget, Result, Scratch, Spill};
use medphrase_text::{Role, Tokenizer, Word};

use super::abbreviation::definitions;
use super::marks::Setting;
use super::occurrence::{Seen, encode};
use super::usage::{BlockUsage, USES, Usage};
use super::view::{Tables, View};
use crate::holders::HolderLog;
use crate::priority::Leaders;
use crate::scan::Stretch;
use crate::table::EXAMPLES;
use crate::vectors::Neighbours;
use crate::{GROUP, Scan, Selection, TagFiles};

/// A phrase's shares come from about this many occurrences at most, which bounds the spill at any scale.
const SAMPLE: u64 = 100;

/// The lowest priority of a sentence in the sample of a phrase that occurs this often.
fn threshold(occurrences: i64) -> u64 {
    if occurrences <= SAMPLE as i64 { 0 } else { u64::MAX - u64::MAX / occurrences as u64 * SAMPLE }
}

/// What the scan found.
pub(crate) struct Gathered {
    occurrences: Spill,
    /// For each row its leaders and then its totals, so that an occurrence costs one cache miss. The totals
    /// are, from the low bits up: its last year, the complement of its first year, how often it is a keyword,
    /// whether it is ever a whole noun phrase, and the high bits of its [`threshold`].
    rows: Scratch<u64>,
    pub usage: Usage,
}

const YEAR: u64 = 0xffff;
const KEYWORD: u64 = 1 << 32;
const WHOLE: u64 = 1 << 47;
const THRESHOLD: u64 = 0xffff << 48;
const ROW: usize = EXAMPLES + 1;

/// What the threads of the scan write to.
struct Shared<'a> {
    scan: Scan<'a>,
    selection: &'a Selection,
    known: Bits,
    candidates: Bits,
    tags: &'a TagFiles,
    neighbours: &'a Neighbours,
    holders: &'a HolderLog,
    occurrences: &'a Spill,
    leaders: Leaders<'a>,
    usage: &'a [AtomicU64],
}

impl Gathered {
    pub fn new(
        scan: Scan,
        selection: &Selection,
        tags: &TagFiles,
        neighbours: &Neighbours,
        holders: &HolderLog,
        budget: Budget,
    ) -> Result<Self> {
        let (count, share) = (scan.index.rows() as usize, budget.share(16));
        let occurrences = Spill::new(count.div_ceil(GROUP as usize), budget.share(8))?;
        let mut rows = Scratch::zeroed(count * ROW, budget.share(8))?;
        for (row, slots) in (0..).zip(rows.chunks_mut(ROW)) {
            slots[EXAMPLES] = threshold(scan.index.row(row).tally.occurrences) & THRESHOLD;
        }
        let mut usage = Scratch::zeroed(scan.index.vocabulary() * USES, share)?;
        let shared = Shared {
            scan,
            selection,
            known: Bits::from_iter(&selection.known),
            candidates: Bits::from_iter(&selection.candidates),
            tags,
            neighbours,
            holders,
            occurrences: &occurrences,
            leaders: Leaders { slots: rows.atomics(), each: EXAMPLES, stride: ROW },
            usage: usage.atomics(),
        };
        scan.map_blocks(budget, |block| {
            shared.count_keywords(&scan.blocks[block.number])?;
            shared.read(block)
        })?;
        Ok(Self { occurrences, rows, usage: Usage(usage) })
    }

    /// Calls `visit` with the sampled occurrences of each candidate of a group, best sentence first.
    pub fn for_each_row(
        &self,
        group: usize,
        index: &Index,
        mut visit: impl FnMut(u32, &[Seen]),
    ) -> Result<()> {
        let bytes = self.occurrences.take::<u8>(group)?;
        let (mut rest, mut places) = (bytes.as_slice(), Vec::new());
        while let (start, Some(seen)) = (bytes.len() - rest.len(), Seen::decode(&mut rest)) {
            places.push(u64::from(seen.occurrence.row % GROUP) << 48 | start as u64);
        }
        places.sort_unstable();
        let mut sample: Vec<Seen> = Vec::new();
        for places in places.chunk_by(|a, b| a >> 48 == b >> 48) {
            let row = group as u32 * GROUP + (places[0] >> 48) as u32;
            // What only led for a while was spilled by chance of timing, and must not count.
            let last_leader = self.rows[row as usize * ROW + EXAMPLES - 1];
            let lowest = threshold(index.row(row).tally.occurrences).min(last_leader);
            sample.clear();
            sample.extend(
                places.iter().filter_map(|place| Seen::decode(&mut &bytes[(place << 16 >> 16) as usize..])),
            );
            sample.retain(|seen| seen.occurrence.priority >= lowest);
            sample.sort_unstable_by_key(|seen| (Reverse(seen.occurrence.priority), seen.occurrence.place));
            visit(row, &sample);
        }
        Ok(())
    }

    /// The first and last year in which a row occurs, if any of its records has a year.
    pub fn years(&self, row: u32) -> Option<[u16; 2]> {
        let total = self.totals(row);
        (total & YEAR != 0).then_some([!(total >> 16) as u16, total as u16])
    }

    /// How often authors gave a row as a keyword.
    pub fn keywords(&self, row: u32) -> u32 {
        (self.totals(row) % WHOLE / KEYWORD) as u32
    }

    /// Whether a row is ever a whole noun phrase.
    pub fn stands_whole(&self, row: u32) -> bool {
        self.totals(row) & WHOLE != 0
    }

    fn totals(&self, row: u32) -> u64 {
        self.rows[row as usize * ROW + EXAMPLES]
    }
}

impl Shared<'_> {
    fn read(&self, block: &Stretch) -> Result<()> {
        let (number, text) = (block.number, block.text);
        let codes = self.tags.coarse_codes(number, text.tokens.len())?;
        let (mut tables, mut usage) = (Tables::new(&text.dictionary), BlockUsage::default());
        let (mut spill, mut neighbours) = (self.occurrences.writer(), self.neighbours.writer());
        let mut holders = self.holders.writer(number);
        let (mut known, mut defined, mut spelled, mut record) = Default::default();
        block.read(None, |sentence| {
            tables.learn(sentence.keys);
            let span = text.span(sentence.number..sentence.number + 1);
            let is_tagged =
                self.selection.sentences_of(number).is_none_or(|chosen| chosen.contains(sentence.number));
            let view = View {
                sentence,
                tokens: &text.tokens[span.clone()],
                dictionary: &text.dictionary,
                tables: &tables,
                tags: is_tagged.then(|| &codes[span]),
                is_title: sentence.record.title().contains(&sentence.number),
            };
            for (place, word) in
                sentence.words.iter().enumerate().filter(|(_, word)| word.role == Role::Content)
            {
                if let Some(id) = sentence.finder.id(word) {
                    usage.add(&view, place, id);
                    neighbours.offer(id, sentence, place, |word: &Word| view.hash(word))?;
                }
            }
            refill(
                &mut known,
                sentence.matches.iter().copied().filter(|found: &Match| self.known.contains(found.row)),
            );
            refill(&mut defined, definitions(&view));
            // These reads depend on nothing, so their cache misses overlap.
            black_box(
                sentence.matches.iter().fold(0, |any, found| any | self.totals(found.row).load(Relaxed)),
            );
            for found in sentence.matches.iter().filter(|found| self.candidates.contains(found.row)) {
                holders.push(found.row, sentence)?;
                self.note_year(found.row, sentence.record.year);
                if view.opens_noun_phrase(found.first as usize)
                    && view.closes_noun_phrase(found.last as usize)
                {
                    self.note_whole(found.row);
                }
                let leads = self.leaders.offer(found.row, sentence.priority);
                if leads || sentence.priority >= self.totals(found.row).load(Relaxed) & THRESHOLD {
                    let (first, last) = (found.first as usize, found.last as usize);
                    let setting = Setting {
                        view: &view,
                        first,
                        last,
                        known: near(&known, found),
                        row: found.row,
                        definitions: &defined,
                    };
                    Vec::clear(&mut record);
                    encode(&setting, number as u32, &mut spelled, &mut record);
                    spill.push((found.row / GROUP) as usize, &record)?;
                }
            }
            Ok(())
        })?;
        usage.add_to(self.usage);
        neighbours.finish()?;
        holders.finish()?;
        spill.finish()
    }

    #[inline]
    fn totals(&self, row: u32) -> &AtomicU64 {
        &self.leaders.slots[row as usize * ROW + EXAMPLES]
    }

    #[inline]
    fn note_year(&self, row: u32, year: u16) {
        let widen = |total: u64| {
            let (last, first) = ((total & YEAR).max(year.into()), (total >> 16 & YEAR).max((!year).into()));
            Some(total >> 32 << 32 | first << 16 | last).filter(|&wider| wider != total)
        };
        if year > 0 {
            // An error only says that the years held this one already.
            let _ = self.totals(row).fetch_update(Relaxed, Relaxed, widen);
        }
    }

    #[inline]
    fn note_whole(&self, row: u32) {
        if self.totals(row).load(Relaxed) & WHOLE == 0 {
            self.totals(row).fetch_or(WHOLE, Relaxed);
        }
    }

    fn count_keywords(&self, block: &LiveBlock) -> Result<()> {
        let (annotations, mut tokenizer) = (block.segment().annotations(block.number)?, Tokenizer::default());
        block
            .live()
            .flat_map(|record| annotations.of(record, Annotation::Keyword))
            .for_each(|term| tokenizer.push_term(term));
        let keywords = tokenizer.finish();
        let (mut reader, mut words) = (self.scan.rule.reader(&keywords.dictionary), Vec::new());
        for keyword in 0..keywords.sentence_ends.len() as u32 {
            reader.read(keywords.sentence(keyword), &mut words);
            let ids: Option<Vec<u32>> =
                words.iter().map(|word| self.scan.index.word_id(reader.keys().get(word.key))).collect();
            if let Some(row) = ids.and_then(|ids| self.scan.index.find(&ids)) {
                let count = |total: u64| Some(total + KEYWORD).filter(|more| (more ^ total) < WHOLE);
                // An error only says that the count is at its most.
                let _ = self.totals(row).fetch_update(Relaxed, Relaxed, count);
            }
        }
        Ok(())
    }
}

/// The matches that start within reach of `found`. A text without punctuation is one endless sentence.
fn near<'a>(matches: &'a [Match], found: &Match) -> &'a [Match] {
    let reach = medphrase_text::MAX_WORDS as u32 + 2;
    let from = &matches[matches.partition_point(|other| other.first + reach < found.first)..];
    &from[..from.partition_point(|other| other.first <= found.last + reach)]
}

fn refill<T>(buffer: &mut Vec<T>, items: impl Iterator<Item = T>) {
    buffer.clear();
    buffer.extend(items);
}
