//! Spells out the example sentences of candidates, from as many different records as hold them.
//!
//! A table names a few records for each candidate, and the phrase is looked for in them on reading, so that this
//! costs a run nothing. A table of the paper's profile also names the very sentences that its evidence came from.

use std::collections::BTreeMap;
use std::ops::Range;

use medphrase_context::EXAMPLES;
use medphrase_index::Index;
use medphrase_ingest::{Block, RecordInfo, Segment};
use medphrase_store::{Fingerprint, Result};
use medphrase_text::{Interner, Token, Word, WordRule};
use rayon::prelude::*;

use crate::table::{Example, Table};

/// A block of records, by its segment and its number there.
type BlockId = (Fingerprint, usize);

/// A sentence that holds a candidate, spelled out.
pub struct Quote {
    /// The segment that holds it.
    pub segment: Fingerprint,
    /// Its record.
    pub record: RecordInfo,
    /// The whole sentence.
    pub text: String,
    /// The bytes of `text` that are the candidate.
    pub span: Range<usize>,
}

/// What a table knows of where one candidate can be quoted from.
pub struct QuoteSources {
    row: u32,
    examples: Vec<Example>,
    records: Vec<u32>,
}

impl QuoteSources {
    /// Those of the candidates at some rising positions of a row group.
    pub fn read(table: &Table, row_group: usize, positions: &[usize]) -> Result<Vec<Self>> {
        let candidates = table.candidates(row_group)?;
        let sources = |(&position, (examples, records)): (&usize, _)| Self {
            row: candidates[position].row,
            examples,
            records,
        };
        let examples = table.examples(row_group, positions)?;
        Ok(positions.iter().zip(examples).map(sources).collect())
    }
}

/// One sentence to spell out.
#[derive(Clone, Copy)]
struct Wanted<'a> {
    /// The number of its candidate among those that were asked for.
    owner: usize,
    block: BlockId,
    /// The position of its record in the block.
    record: usize,
    sentence: WantedSentence<'a>,
}

#[derive(Clone, Copy)]
enum WantedSentence<'a> {
    Stored(&'a Example),
    /// The sentence of the record that has the candidate, after so many others that do.
    After(usize),
}

impl Wanted<'_> {
    fn shares_record(&self, other: &Self) -> bool {
        (self.block, self.record) == (other.block, other.record)
    }
}

/// What it takes to quote from the corpus of a table.
#[derive(Clone, Copy)]
pub struct Quoter<'a> {
    /// The table.
    pub table: &'a Table,
    /// The index whose rows it has.
    pub index: &'a Index,
    /// The rule under which that was counted.
    pub rule: &'a WordRule,
    /// All the segments of the corpus.
    pub segments: &'a BTreeMap<Fingerprint, Segment>,
}

impl Quoter<'_> {
    /// A few sentences for each candidate, those of different records first. The text of each block is read once.
    pub fn quotes(&self, sources: &[QuoteSources]) -> Result<Vec<Vec<Quote>>> {
        let wanted = self.plan(sources)?;
        let spelled = by_block(&wanted, |(segment, number), wanted| {
            let block = self.segments[&segment].block(number)?;
            let quote = |wanted: &&Wanted| {
                let record = *block.records.get(wanted.record)?;
                let (sentence, tokens) = match wanted.sentence {
                    WantedSentence::Stored(example) => (example.sentence, example.tokens.clone()),
                    WantedSentence::After(others) => {
                        self.find(sources[wanted.owner].row, &block, &record, others)?
                    }
                };
                let all = block.text.sentence(sentence);
                let end = block.text.spell(&all[..tokens.end]).len();
                Some(Quote {
                    segment,
                    record,
                    text: block.text.spell(all),
                    span: end - block.text.spell(&all[tokens]).len()..end,
                })
            };
            Ok(wanted.iter().map(quote).collect())
        })?;
        let mut quotes = Vec::from_iter(sources.iter().map(|_| Vec::new()));
        for (wanted, quote) in wanted.iter().zip(spelled) {
            let kept = &mut quotes[wanted.owner];
            if kept.len() < EXAMPLES {
                kept.extend(quote);
            }
        }
        Ok(quotes)
    }

    /// For each candidate, the different records that would be quoted. No text is read.
    pub fn records(&self, sources: &[QuoteSources]) -> Result<Vec<Vec<RecordInfo>>> {
        let mut wanted = Vec::new();
        for own in self.plan(sources)?.chunk_by(|a, b| a.owner == b.owner) {
            let is_first =
                |&at: &usize| own[..at].iter().all(|other| !other.shares_record(&own[at]));
            wanted.extend((0..own.len()).filter(is_first).map(|at| own[at]));
        }
        let infos = by_block(&wanted, |(segment, number), wanted| {
            let records = self.segments[&segment].record_infos(number)?;
            Ok(wanted
                .iter()
                .map(|wanted| records.get(wanted.record).copied())
                .collect())
        })?;
        let mut records = vec![Vec::new(); sources.len()];
        for (wanted, info) in wanted.iter().zip(infos) {
            records[wanted.owner].extend(info);
        }
        Ok(records)
    }

    /// For each candidate in turn: sentences of different records, and then more of the same records, which serve only
    /// if there are too few others.
    fn plan<'a>(&self, sources: &'a [QuoteSources]) -> Result<Vec<Wanted<'a>>> {
        let examples = self.examples_in_records(sources)?;
        let blocks = self.table.blocks();
        let first_records = Vec::from_iter(blocks.iter().scan(0, |next, (segment, number)| {
            let records = self.segments[segment].blocks()[*number].records;
            Some(std::mem::replace(next, *next + records))
        }));
        let mut examples = examples.into_iter();
        let mut plan = Vec::new();
        for (owner, source) in sources.iter().enumerate() {
            let posted = source.records.iter().map(|&record| {
                let block = first_records.partition_point(|&first| first <= record) - 1;
                Wanted {
                    owner,
                    block: blocks[block],
                    record: (record - first_records[block]) as usize,
                    sentence: WantedSentence::After(0),
                }
            });
            let start = plan.len();
            let mut repeats = Vec::new();
            for wanted in examples.by_ref().take(source.examples.len()).chain(posted) {
                let chosen: &[Wanted] = &plan[start..];
                let is_new = |other: &Wanted| !other.shares_record(&wanted);
                if chosen.len() < EXAMPLES && chosen.iter().all(is_new) {
                    plan.push(wanted);
                } else if matches!(wanted.sentence, WantedSentence::Stored(_)) {
                    repeats.push(wanted);
                }
            }
            let chosen = &plan[start..];
            if source.examples.is_empty() {
                for others in 1..=EXAMPLES - chosen.len() {
                    let sentence = WantedSentence::After(others);
                    repeats.extend(chosen.iter().map(|&first| Wanted { sentence, ..first }));
                }
            }
            plan.append(&mut repeats);
        }
        Ok(plan)
    }

    /// The stored examples of all candidates, each with its record. Only the blocks' lists of records are read.
    fn examples_in_records<'a>(&self, sources: &'a [QuoteSources]) -> Result<Vec<Wanted<'a>>> {
        let mut examples = Vec::new();
        for (owner, source) in sources.iter().enumerate() {
            examples.extend(source.examples.iter().map(|example| Wanted {
                owner,
                block: self.table.blocks()[example.block],
                record: 0,
                sentence: WantedSentence::Stored(example),
            }));
        }
        let records = by_block(&examples, |(segment, number), wanted| {
            let records = self.segments[&segment].record_infos(number)?;
            let position = |wanted: &&Wanted| match wanted.sentence {
                WantedSentence::Stored(example) => {
                    records.partition_point(|record| record.sentences().end <= example.sentence)
                }
                WantedSentence::After(_) => wanted.record,
            };
            Ok(wanted.iter().map(position).collect())
        })?;
        for (example, record) in examples.iter_mut().zip(records) {
            example.record = record;
        }
        Ok(examples)
    }

    /// The sentence and the tokens of a row's occurrence in a record, after so many other sentences with it.
    fn find(
        &self,
        row: u32,
        block: &Block,
        record: &RecordInfo,
        others: usize,
    ) -> Option<(u32, Range<usize>)> {
        let ids = self.index.row(row).words;
        let keys = Vec::from_iter(ids.iter().map(|&word| self.index.word(word)));
        let is_long_name = self.index.long_names().binary_search(&row).is_ok();
        let is_joined = |word: &Word| word.continues || is_long_name && word.is_near;
        // A reader works out the key of every token in its dictionary, so it gets one of this record alone.
        let mut own = Interner::default();
        let mut renumbered = |token: &Token| {
            let id = own.intern(block.text.dictionary.get(token.id()));
            Token(id << 1 | u32::from(token.is_spaced()))
        };
        let sentences = Vec::from_iter(record.sentences().map(|sentence| {
            Vec::from_iter(block.text.sentence(sentence).iter().map(&mut renumbered))
        }));
        let mut reader = self.rule.reader(own.dictionary());
        let mut words = Vec::new();
        record
            .sentences()
            .zip(sentences)
            .filter_map(|(sentence, tokens)| {
                reader.read(&tokens, &mut words);
                let found = words.windows(keys.len()).find(|window| {
                    let their_keys = window.iter().map(|word| reader.keys().get(word.key));
                    their_keys.eq(keys.iter().copied()) && window[1..].iter().all(is_joined)
                })?;
                Some((
                    sentence,
                    found[0].start as usize..found.last()?.end as usize,
                ))
            })
            .nth(others)
    }
}

/// What `read` makes of each wanted sentence, in their order. It gets all those of one block at a time.
fn by_block<T: Send>(
    wanted: &[Wanted],
    read: impl Fn(BlockId, &[&Wanted]) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let mut places = Vec::from_iter(0..wanted.len());
    places.sort_unstable_by_key(|&place| wanted[place].block);
    let of_block = |same: &[usize]| {
        let all = Vec::from_iter(same.iter().map(|&place| &wanted[place]));
        read(all[0].block, &all)
    };
    let blocks: Vec<Vec<T>> = places
        .par_chunk_by(|&a, &b| wanted[a].block == wanted[b].block)
        .map(of_block)
        .collect::<Result<_>>()?;
    let mut placed = Vec::from_iter(places.into_iter().zip(blocks.into_iter().flatten()));
    placed.sort_unstable_by_key(|&(place, _)| place);
    Ok(placed.into_iter().map(|(_, outcome)| outcome).collect())
}
