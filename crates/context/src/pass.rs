//! The scan of one block. It notes which records hold each row, samples the row's occurrences, and counts how each
//! word is used.

use medphrase_candidates::{BlockScan, Scan, Sentence};
use medphrase_ingest::{Annotation, LiveBlock};
use medphrase_store::Result;
use medphrase_text::{Role, Tokenizer, Word};
use medphrase_vectors::NeighbourSampler;
use roaring::RoaringBitmap;

use crate::frequent::{Draw, Sampler};
use crate::marks::MatchInSentence;
use crate::occurrence::encode;
use crate::slice::SliceWriter;
use crate::tag_files::TagFiles;
use crate::usage::BlockUsage;
use crate::view::{BlockTables, SentenceView};

/// The postings that are remembered, so that few are written twice for a record that repeats a word.
const RECENT_POSTINGS: usize = 1024;

/// What the threads read.
pub(crate) struct Pass<'a> {
    pub scan: Scan<'a>,
    pub tags: &'a TagFiles,
    /// For each block, the sentences whose tags are used, unless all are.
    pub tagged: Option<&'a [RoaringBitmap]>,
    /// For each block, the number of its first record.
    pub first_records: &'a [u32],
    pub neighbours: &'a NeighbourSampler,
    pub sampler: Sampler<'a>,
}

impl Pass<'_> {
    pub fn read(&self, block: &BlockScan, slice: &mut SliceWriter) -> Result<()> {
        let number = block.number;
        let text = block.text;
        self.note_keywords(&self.scan.blocks[number], slice)?;
        let codes = self.tags.coarse_codes(number, text.tokens.len())?;
        let mut tables = BlockTables::new(&text.dictionary);
        let mut usage = BlockUsage::default();
        let mut parts = Vec::new();
        let mut definitions = Vec::new();
        let mut numbers = Vec::new();
        let mut buffer = Vec::new();
        let mut recent = [None; RECENT_POSTINGS];
        block.read(None, |sentence| {
            let span = text.span(sentence.number..sentence.number + 1);
            let is_tagged = self
                .tagged
                .is_none_or(|blocks| blocks[number].contains(sentence.number));
            let tokens = &text.tokens[span.clone()];
            let tags = is_tagged.then(|| &codes[span]);
            tables.learn(sentence.keys);
            // Whatever is far off in memory is asked for early, and arrives while other work is done.
            usage.learn(sentence, self.neighbours);
            sentence.words.iter().for_each(|word| usage.prefetch(word));
            let rows = sentence.matches.iter().map(|matched| matched.row);
            rows.clone().for_each(|row| self.sampler.prefetch(row));
            tables.describe_words(sentence, tokens, tags, &mut parts);
            let view = SentenceView {
                sentence,
                tokens,
                tables: &tables,
                tags,
                parts: &parts,
                is_title: sentence.record.title().contains(&sentence.number),
            };
            numbers.clear();
            numbers.extend(rows.clone().map(|row| self.sampler.number(row)));
            rows.for_each(|row| slice.prefetch(row));
            self.count_words(&view, &mut usage, slice);

            definitions.clear();
            if sentence.reader.may_define(tokens) {
                let Sentence { reader, words, .. } = sentence;
                reader.definitions(&text.dictionary, tokens, words, &mut definitions);
            }
            let priority = (sentence.priority >> u32::BITS) as u32;
            let record = self.first_records[number] + sentence.position;
            for (matched, &number) in sentence.matches.iter().zip(&numbers) {
                let draw = self.sampler.draw(number, priority);
                let posting = (matched.row, record);
                let slot = &mut recent[matched.row as usize % RECENT_POSTINGS];
                if slot.replace(posting) == Some(posting) && draw == Draw::LeftOut {
                    continue;
                }
                let bytes = slice.push(matched.row, record, draw, priority);
                if draw != Draw::LeftOut {
                    let in_sentence = MatchInSentence {
                        view: &view,
                        first: matched.first as usize,
                        last: matched.last as usize,
                        definitions: &definitions,
                    };
                    encode(&in_sentence, &mut buffer, bytes);
                }
            }
            Ok(())
        })?;
        slice.usage.add(usage);
        Ok(())
    }

    #[inline]
    fn count_words(&self, view: &SentenceView, usage: &mut BlockUsage, slice: &mut SliceWriter) {
        let sentence = view.sentence;
        for (place, word) in sentence.words.iter().enumerate() {
            if word.role == Role::Content {
                let sampling = usage.add(view, place);
                let hash = |word: &Word| view.hash(word);
                slice.neighbours.offer(sampling, sentence, place, hash);
            }
        }
    }

    /// Notes each author's keyword that is a row.
    fn note_keywords(&self, block: &LiveBlock, slice: &mut SliceWriter) -> Result<()> {
        let annotations = block.segment().annotations(block.number)?;
        let mut tokenizer = Tokenizer::default();
        block
            .live()
            .flat_map(|record| annotations.of(record, Annotation::Keyword))
            .for_each(|term| tokenizer.push_term(term));
        let keywords = tokenizer.finish();
        let mut reader = self.scan.rule.reader(&keywords.dictionary);
        let mut words = Vec::new();
        for keyword in 0..keywords.sentence_ends.len() as u32 {
            reader.read(keywords.sentence(keyword), &mut words);
            let ids: Option<Vec<u32>> = words
                .iter()
                .map(|word| self.scan.index.word_id(reader.keys().get(word.key)))
                .collect();
            if let Some(row) = ids.and_then(|ids| self.scan.index.find(&ids)) {
                slice.push_keyword(row);
            }
        }
        Ok(())
    }
}
