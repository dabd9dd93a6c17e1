//! Marks a batch of records, on one thread: it reads their words, finds the terms, and says where each stands.

use std::ops::Range;

use medphrase_text::{Tokenized, Tokenizer, Word, WordReader};
use medphrase_work::Result;

use crate::abbreviations::{self, Definition};
use crate::matching::{Match, Matcher, MetTerm, Sentence};
use crate::mention::Field;
use crate::positions::{CodePoints, TokenShapes};
use crate::segmentation;
use crate::vocabulary::Vocabulary;

/// A record's title, a space, and its abstract, in one string. No phrase crosses from one passage to the next.
#[derive(Default)]
pub(crate) struct Document {
    pub id: String,
    pub text: String,
    /// Where each passage ends. The first is the title, and a space follows each but the last.
    pub passage_ends: Vec<usize>,
    /// How many blank lines stand above it in a file of plain text.
    pub blank_lines_above: u64,
}

impl Document {
    pub fn new<'a>(
        id: String,
        title: &'a str,
        sections: impl IntoIterator<Item = &'a str> + Clone,
    ) -> Self {
        let length: usize = sections
            .clone()
            .into_iter()
            .map(|section| section.len() + 1)
            .sum();
        let mut text = String::with_capacity(title.len() + 1 + length);
        let mut passage_ends = Vec::new();
        for passage in [title].into_iter().chain(sections) {
            text.extend([if passage_ends.is_empty() { "" } else { " " }, passage]);
            passage_ends.push(text.len());
        }
        Self {
            id,
            text,
            passage_ends,
            blank_lines_above: 0,
        }
    }

    pub fn field(&self, field: Field) -> &str {
        match field {
            Field::Title => &self.text[..self.passage_ends[0]],
            Field::Abstract => self
                .text
                .get(self.passage_ends[0] + 1..)
                .unwrap_or_default(),
        }
    }
}

/// A mention, before it is written or handed out.
pub(crate) struct Mark<'a> {
    pub field: Field,
    /// Its place in that field, in bytes and in code points.
    pub bytes: Range<usize>,
    pub code_points: Range<usize>,
    pub met: &'a MetTerm,
}

pub(crate) struct Marker<'a> {
    vocabulary: &'a Vocabulary,
    matcher: Matcher<'a>,
    /// Whether every match is kept, just as the run would count it.
    overlaps: bool,
    // These are of the record at hand.
    token_places: Vec<Range<u32>>,
    /// Their `start` and `end` count the tokens of the whole record.
    words: Vec<Word>,
    definitions: Vec<Definition>,
    matches: Vec<Match>,
}

impl<'a> Marker<'a> {
    pub fn new(vocabulary: &'a Vocabulary, overlaps: bool) -> Self {
        Self {
            vocabulary,
            matcher: Matcher::new(vocabulary, !overlaps),
            overlaps,
            token_places: Vec::new(),
            words: Vec::new(),
            definitions: Vec::new(),
            matches: Vec::new(),
        }
    }

    /// Calls `visit` with each document and its marks, which are in the order of their places.
    pub fn mark(
        &mut self,
        documents: &[Document],
        mut visit: impl FnMut(&Document, &[Mark]),
    ) -> Result<()> {
        let mut tokenizer = Tokenizer::default();
        let mut tokenize = |document: &Document| {
            let first = tokenizer.sentences();
            let starts = [0]
                .into_iter()
                .chain(document.passage_ends.iter().map(|end| end + 1));
            for (start, &end) in starts.zip(&document.passage_ends) {
                tokenizer.push_passage(&document.text[start..end]);
            }
            first..tokenizer.sentences()
        };
        let sentences = Vec::from_iter(documents.iter().map(&mut tokenize));
        let text = tokenizer.finish();
        let mut reader = self.vocabulary.rule.reader(&text.dictionary);
        let shapes = TokenShapes::of(&text.dictionary);
        self.matcher.start_batch();
        for (document, sentences) in documents.iter().zip(sentences) {
            shapes.locate(
                &document.text,
                &text.tokens[text.span(sentences.clone())],
                &mut self.token_places,
            );
            self.read(&text, sentences, &mut reader)?;
            if !self.overlaps {
                self.choose(document);
            }
            visit(document, &self.marks(document));
        }
        Ok(())
    }

    /// Finds the words, the matches and the definitions in a record's sentences.
    fn read(
        &mut self,
        text: &Tokenized,
        sentences: Range<u32>,
        reader: &mut WordReader,
    ) -> Result<()> {
        self.words.clear();
        self.matches.clear();
        self.definitions.clear();
        let mut words = Vec::new();
        let mut definitions = Vec::new();
        let mut tokens_before = 0;
        for tokens in sentences.map(|sentence| text.sentence(sentence)) {
            reader.read(tokens, &mut words);
            let offset = self.words.len() as u32;
            let sentence = Sentence {
                tokens,
                spellings: &text.dictionary,
                words: &words,
                keys: reader.keys(),
                offset,
            };
            self.matcher.find(sentence, &mut self.matches)?;
            if !self.overlaps && reader.may_define(tokens) {
                reader.definitions(&text.dictionary, tokens, &words, &mut definitions);
                for found in &definitions {
                    let words_before = |token: u32| {
                        offset + words.partition_point(|word| word.start < token) as u32
                    };
                    let short = words_before(found.tokens.start)..words_before(found.tokens.end);
                    let long = offset + found.first as u32..offset + found.last as u32 + 1;
                    self.definitions
                        .extend((!short.is_empty()).then_some(Definition {
                            short,
                            long,
                            is_sure: found.is_sure,
                        }));
                }
            }
            let in_record = |word: &Word| Word {
                start: tokens_before + word.start,
                end: tokens_before + word.end,
                ..*word
            };
            self.words.extend(words.iter().map(in_record));
            tokens_before += tokens.len() as u32;
        }
        Ok(())
    }

    /// The bytes of the document that some of its words take.
    fn bytes_of(&self, words: Range<u32>) -> Range<usize> {
        let first = self.words[words.start as usize].start;
        let last = self.words[words.end as usize - 1].end - 1;
        self.token_places[first as usize].start as usize
            ..self.token_places[last as usize].end as usize
    }

    fn choose(&mut self, document: &Document) {
        let mut matches = std::mem::take(&mut self.matches);
        let terms = &self.matcher.terms;
        let spell = |words| &document.text[self.bytes_of(words)];
        abbreviations::resolve(&self.definitions, &self.words, spell, terms, &mut matches);
        segmentation::keep_best(&mut matches, segmentation::worth);
        self.matches = matches;
    }

    fn marks(&self, document: &Document) -> Vec<Mark<'_>> {
        let abstract_start = document.passage_ends[0] + 1;
        let [mut in_title, mut in_abstract] =
            [Field::Title, Field::Abstract].map(|field| CodePoints::of(document.field(field)));
        let mark = |found: &Match| {
            let bytes = self.bytes_of(found.first..found.end);
            let (field, bytes, counter) = match bytes.start.checked_sub(abstract_start) {
                Some(start) => (
                    Field::Abstract,
                    start..start + bytes.len(),
                    &mut in_abstract,
                ),
                None => (Field::Title, bytes, &mut in_title),
            };
            Mark {
                field,
                code_points: counter.range(bytes.clone()),
                bytes,
                met: &self.matcher.terms[found.term.id as usize],
            }
        };
        self.matches.iter().map(mark).collect()
    }
}
