//! Word rules: which tokens are words, what their keys are, and where a phrase must end.
//!
//! A rule looks at one sentence and the settings, never at counts or known terms. That is what lets the
//! counts of a record be subtracted when it is revised.

use unicode_normalization::UnicodeNormalization;

use crate::{Dictionary, Interner, StopWords, Token, Tokenizer, is_word};

/// What a word may do in a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It may stand anywhere.
    Content,
    /// It may stand inside a phrase, but at neither end.
    Connector,
    /// It ends a phrase and belongs to none.
    Stop,
}

/// A word of a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    /// The id of its key in [`WordReader::keys`].
    pub key: u32,
    /// The position in the sentence of its first token.
    pub start: u32,
    /// The position after its last token.
    pub end: u32,
    /// What it may do in a phrase.
    pub role: Role,
    /// Whether it continues the run of the word before it.
    pub continues: bool,
}

/// The stretches of `words` in which phrases are looked for.
pub fn runs(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    words.chunk_by(|_, next| next.continues).filter(|run| run[0].role != Role::Stop)
}

/// How text is read as words.
#[derive(Clone, Debug)]
pub struct WordRule {
    stop_words: StopWords,
}

impl WordRule {
    /// The paper's rule: words are lower-cased, and any punctuation or stop word ends a run.
    pub fn paper(stop_words: StopWords) -> Self {
        Self { stop_words }
    }

    /// A reader of sentences whose tokens are in `dictionary`.
    pub fn reader(&self, dictionary: &Dictionary) -> WordReader {
        let mut keys = Interner::default();
        let entry = |token: &str| {
            is_word(token).then(|| {
                let key = lower_case(token);
                let role = if self.stop_words.contains(&key) { Role::Stop } else { Role::Content };
                (keys.intern(&key), role)
            })
        };
        WordReader { entries: dictionary.iter().map(entry).collect(), keys }
    }

    /// The words of a phrase that someone typed, each with its key.
    pub fn read_phrase(&self, phrase: &str) -> Vec<(Word, String)> {
        let mut tokenizer = Tokenizer::default();
        tokenizer.push_term(phrase);
        let text = tokenizer.finish();
        let (mut reader, mut words) = (self.reader(&text.dictionary), Vec::new());
        reader.read(&text.tokens, &mut words);
        words.into_iter().map(|word| (word, reader.keys().get(word.key).to_owned())).collect()
    }
}

pub(crate) fn lower_case(word: &str) -> String {
    if word.is_ascii() { word.to_ascii_lowercase() } else { word.nfc().collect::<String>().to_lowercase() }
}

/// A [`WordRule`] made ready for one dictionary.
pub struct WordReader {
    /// For each token that is a word, its key and role.
    entries: Vec<Option<(u32, Role)>>,
    keys: Interner,
}

impl WordReader {
    /// Replaces `words` with those of a sentence, stop words included.
    pub fn read(&mut self, sentence: &[Token], words: &mut Vec<Word>) {
        words.clear();
        let mut in_run = false;
        for (start, token) in (0..).zip(sentence) {
            let Some((key, role)) = self.entries[token.id() as usize] else {
                in_run = false;
                continue;
            };
            words.push(Word { key, start, end: start + 1, role, continues: in_run && role != Role::Stop });
            in_run = role != Role::Stop;
        }
    }

    /// Whether a known term, read as `words`, could be a phrase under this rule.
    pub fn admits_term(&self, term: &[Token], words: &[Word]) -> bool {
        words.len() == term.len() && words.iter().all(|word| word.role == Role::Content)
    }

    /// The keys of the words read so far.
    pub fn keys(&self) -> &Dictionary {
        self.keys.dictionary()
    }
}
