//! Finds every term in a sentence. Each thread has its own [`Matcher`], which remembers what it has looked up.

use hashbrown::HashMap;
use medphrase_text::{ACRONYM_S, Dictionary, Role, Token, Word};
use medphrase_work::Result;
use xxhash_rust::xxh3::xxh3_64;

use crate::sieve::{Chances, LooseHash, WordStep};
use crate::term::{Marks, Reach, Term, is_in_capitals};
use crate::vocabulary::Vocabulary;

/// Beyond this many keys, a matcher forgets them all before its next batch.
const MOST_REMEMBERED: usize = 500_000;
/// No name has more words, so a walk that goes on is one that the sieve has let through in error.
const MOST_WORDS: usize = 40;
/// An odd number with well mixed bits, by which the order of words counts in the hash of a key.
const MIXER: u64 = 0xbf58_476d_1ce4_e5b9;

/// A term that a matcher has met, with what choosing among matches needs to know of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TermRef {
    pub id: u32,
    /// What it counts for beside a known term.
    pub trust: f32,
}

/// A term at some words of a record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Match {
    pub first: u32,
    /// The place after its last word.
    pub end: u32,
    pub term: TermRef,
}

/// A [`Meaning`](crate::term::Meaning) with its terms numbered.
#[derive(Clone, Copy)]
struct Known {
    reach: Reach,
    term: TermRef,
    /// Its place in the matcher's `by_case`, if letter case matters.
    by_case: Option<u32>,
}

/// What is worked out once for each distinct word of a batch.
struct WordFacts {
    step: WordStep,
    /// The hash of its exact key.
    hash: u64,
    begins_term: bool,
    /// What it stands for by itself.
    alone: Option<Known>,
}

/// A term, with the end of the JSON of each of its mentions.
pub(crate) struct MetTerm {
    pub term: Term,
    pub json: Vec<u8>,
}

/// A sentence as the word rule read it. `words` begin at the place `offset` among those of the record.
#[derive(Clone, Copy)]
pub(crate) struct Sentence<'a> {
    pub tokens: &'a [Token],
    pub spellings: &'a Dictionary,
    pub words: &'a [Word],
    pub keys: &'a Dictionary,
    pub offset: u32,
}

impl Sentence<'_> {
    fn spelling(&self, token: u32) -> &str {
        self.spellings.get(self.tokens[token as usize].id())
    }

    /// Whether a term of some reach is meant by these words, which have its key.
    fn is_within(&self, reach: Reach, words: &[Word]) -> bool {
        let has_content_last = words[words.len() - 1].role == Role::Content;
        match reach {
            _ if has_content_last && words[1..].iter().all(|word| word.continues) => true,
            Reach::Run => false,
            Reach::LongName => has_content_last && words[1..].iter().all(|word| word.is_near),
            // Two words of which the last is a stop word, as in `vitamin a`, are too often met by chance.
            Reach::Across(marks) => {
                let breaks = words.windows(2).filter(|pair| !pair[1].continues);
                let mut between = breaks.flat_map(|pair| pair[0].end..pair[1].start);
                (has_content_last || words.len() > 2)
                    && between.all(|token| marks.covers(Marks::in_text(self.spelling(token))))
            }
        }
    }

    fn has_small_letters(&self) -> bool {
        (0..self.tokens.len() as u32).any(|token| self.spelling(token).contains(char::is_lowercase))
    }
}

pub(crate) struct Matcher<'a> {
    vocabulary: &'a Vocabulary,
    /// Whether a short word's letter case decides what it is.
    minds_case: bool,
    /// By the id of a key in this batch.
    words: Vec<WordFacts>,
    /// By the hash of a key. Two keys have one with a chance of 2⁻⁶⁴.
    known: HashMap<u64, Option<Known>>,
    /// What some short words are in small letters, and in capitals.
    by_case: Vec<[Option<TermRef>; 2]>,
    pub terms: Vec<MetTerm>,
    /// The series of words in the sentence at hand that may still grow into a term.
    walks: Vec<Walk>,
}

#[derive(Clone, Copy)]
struct Walk {
    first: u32,
    loose: LooseHash,
    exact: u64,
    chances: Chances,
}

impl<'a> Matcher<'a> {
    pub fn new(vocabulary: &'a Vocabulary, minds_case: bool) -> Self {
        Self {
            vocabulary,
            minds_case,
            words: Vec::new(),
            known: HashMap::new(),
            by_case: Vec::new(),
            terms: Vec::new(),
            walks: Vec::new(),
        }
    }

    /// Prepares for a text with other ids of keys. Earlier ids of terms may no longer hold.
    pub fn start_batch(&mut self) {
        self.words.clear();
        if self.known.len() > MOST_REMEMBERED {
            *self = Self::new(self.vocabulary, self.minds_case);
        }
    }

    /// Adds a sentence's matches, in the order of their first words and then of their lengths.
    pub fn find(&mut self, sentence: Sentence, matches: &mut Vec<Match>) -> Result<()> {
        self.learn_new_words(sentence.keys)?;
        let before = matches.len();
        let is_shouted = self.minds_case && !sentence.has_small_letters();
        let mut walks = std::mem::take(&mut self.walks);
        walks.clear();
        for (first, word) in (0..)
            .zip(sentence.words)
            .filter(|(_, word)| word.role == Role::Content)
        {
            let facts = &self.words[word.key as usize];
            if facts.begins_term {
                let loose = LooseHash::default().with_word(facts.step);
                walks.push(Walk {
                    first,
                    loose,
                    exact: facts.hash,
                    chances: Chances::default(),
                });
            }
            let term = match facts.alone {
                _ if is_shouted => self.in_capitals_throughout(sentence, word)?,
                Some(Known {
                    by_case: Some(place),
                    ..
                }) if self.minds_case => {
                    self.by_case[place as usize]
                        [usize::from(is_in_capitals(sentence.spelling(word.start)))]
                }
                alone => alone.map(|known| known.term),
            };
            let first = sentence.offset + first;
            matches.extend(term.map(|term| Match {
                first,
                end: first + 1,
                term,
            }));
        }
        let words_alone = matches.len();
        self.walk(sentence, &mut walks, matches)?;
        self.walks = walks;
        if matches.len() > words_alone {
            matches[before..]
                .sort_unstable_by_key(|found| u64::from(found.first) << 32 | u64::from(found.end));
        }
        Ok(())
    }

    /// Takes all walks a word further at a time, so that their reads of the sieve are under way together.
    fn walk(
        &mut self,
        sentence: Sentence,
        walks: &mut Vec<Walk>,
        matches: &mut Vec<Match>,
    ) -> Result<()> {
        let sieve = &self.vocabulary.sieve;
        for length in 2..=MOST_WORDS {
            while walks
                .last()
                .is_some_and(|walk| walk.first as usize + length > sentence.words.len())
            {
                walks.pop();
            }
            if walks.is_empty() {
                break;
            }
            for walk in walks.iter_mut() {
                let next =
                    &self.words[sentence.words[walk.first as usize + length - 1].key as usize];
                walk.loose = walk.loose.with_word(next.step);
                walk.exact =
                    (walk.exact.rotate_left(23) ^ walk.exact >> 7).wrapping_mul(MIXER) ^ next.hash;
                walk.chances = sieve.test(walk.loose);
            }
            for walk in walks.iter().filter(|walk| walk.chances.is_term) {
                let words = &sentence.words[walk.first as usize..][..length];
                let key = || {
                    Vec::from_iter(words.iter().map(|word| sentence.keys.get(word.key))).join(" ")
                };
                let known = self
                    .known(walk.exact, key)?
                    .filter(|known| sentence.is_within(known.reach, words));
                let first = sentence.offset + walk.first;
                matches.extend(known.map(|known| Match {
                    first,
                    end: first + length as u32,
                    term: known.term,
                }));
            }
            walks.retain(|walk| walk.chances.begins_term);
        }
        Ok(())
    }

    fn learn_new_words(&mut self, keys: &Dictionary) -> Result<()> {
        for key in (self.words.len() as u32..keys.len() as u32).map(|id| keys.get(id)) {
            let step = WordStep::of(key);
            let hash = xxh3_64(key.as_bytes());
            let chances = self
                .vocabulary
                .sieve
                .test(LooseHash::default().with_word(step));
            let alone = if chances.is_term {
                self.known(hash, || key.into())?
            } else {
                None
            };
            self.words.push(WordFacts {
                step,
                hash,
                begins_term: chances.begins_term,
                alone,
            });
        }
        Ok(())
    }

    /// What a word is in a sentence without small letters. There the word rule takes `AIDS` for a plural, so the
    /// acronym is tried first.
    #[cold]
    fn in_capitals_throughout(
        &mut self,
        sentence: Sentence,
        word: &Word,
    ) -> Result<Option<TermRef>> {
        let mut known = self.words[word.key as usize].alone;
        if sentence.spelling(word.end - 1).ends_with(ACRONYM_S) {
            let acronym = format!("{}{ACRONYM_S}", sentence.keys.get(word.key));
            known = self
                .known(xxh3_64(acronym.as_bytes()), || acronym.clone())?
                .or(known);
        }
        Ok(known.map(|known| {
            let in_capitals = known
                .by_case
                .and_then(|place| self.by_case[place as usize][1]);
            in_capitals.unwrap_or(known.term)
        }))
    }

    /// What the key with some hash stands for.
    #[inline]
    fn known(&mut self, hash: u64, key: impl FnOnce() -> String) -> Result<Option<Known>> {
        match self.known.get(&hash) {
            Some(&known) => Ok(known),
            None => self.look_up(hash, &key()),
        }
    }

    #[cold]
    fn look_up(&mut self, hash: u64, key: &str) -> Result<Option<Known>> {
        let known = self.vocabulary.meaning(key)?.map(|meaning| {
            let by_case = meaning.by_case.map(|terms| {
                let terms = terms.map(|term| term.map(|term| self.number(term)));
                self.by_case.push(terms);
                self.by_case.len() as u32 - 1
            });
            Known {
                reach: meaning.reach,
                term: self.number(meaning.term),
                by_case,
            }
        });
        self.known.insert(hash, known);
        Ok(known)
    }

    fn number(&mut self, term: Term) -> TermRef {
        // Its fields are texts and a finite number, which always serialise. They go on an object that is open already.
        let mut json = serde_json::to_vec(&term).unwrap_or_default();
        json.iter_mut().take(1).for_each(|brace| *brace = b',');
        let reference = TermRef {
            id: self.terms.len() as u32,
            trust: term.trust(),
        };
        self.terms.push(MetTerm { term, json });
        reference
    }
}
