//! Finds every term in a sentence. Each thread has its own [`Matcher`], which remembers what it has looked up.

use hashbrown::HashMap;
use medphrase_text::{Dictionary, Role, Token, Word};
use medphrase_work::Result;
use xxhash_rust::xxh3::xxh3_64;

use crate::sieve::{Chances, LooseHash, WordStep};
use crate::term::{Reach, Term, is_in_capitals};
use crate::vocabulary::Vocabulary;

/// Beyond this many keys, a matcher forgets them all before its next batch.
const MOST_REMEMBERED: usize = 500_000;
/// No name has more words, so a walk that goes on is one that the sieve has let through in error.
const MOST_WORDS: usize = 40;

/// A term's number among those that one matcher has met.
pub(crate) type TermId = u32;

/// A term at some words of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Match {
    pub first: u32,
    /// The place after its last word.
    pub end: u32,
    pub term: TermId,
}

/// A [`Meaning`](crate::term::Meaning) with its terms numbered.
#[derive(Clone, Copy)]
struct Known {
    reach: Reach,
    term: TermId,
    by_case: Option<[Option<TermId>; 2]>,
}

/// What is worked out once for each distinct word of a batch.
struct WordFacts {
    step: WordStep,
    /// The hash of its exact key.
    hash: u64,
    alone: Chances,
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

    /// The least reach of a term that has just these words, or `None` if no term can.
    fn reach_of(&self, words: &[Word]) -> Option<Reach> {
        if words[1..].iter().all(|word| word.continues) {
            return Some(Reach::Run);
        }
        let has_comma =
            |pair: &[Word]| (pair[0].end..pair[1].start).any(|token| self.spelling(token) == ",");
        let reach = if words.windows(2).any(has_comma) {
            Reach::Commas
        } else {
            Reach::StopWords
        };
        words[1..].iter().all(|word| word.is_near).then_some(reach)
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
    pub terms: Vec<MetTerm>,
}

impl<'a> Matcher<'a> {
    pub fn new(vocabulary: &'a Vocabulary, minds_case: bool) -> Self {
        Self {
            vocabulary,
            minds_case,
            words: Vec::new(),
            known: HashMap::new(),
            terms: Vec::new(),
        }
    }

    /// Prepares for a text with other ids of keys. Earlier ids of terms may no longer hold.
    pub fn start_batch(&mut self) {
        self.words.clear();
        if self.known.len() > MOST_REMEMBERED {
            self.known.clear();
            self.terms.clear();
        }
    }

    /// Adds a sentence's matches, in the order of their first words and then of their lengths.
    pub fn find(&mut self, sentence: Sentence, matches: &mut Vec<Match>) -> Result<()> {
        let sieve = &self.vocabulary.sieve;
        for key in
            (self.words.len() as u32..sentence.keys.len() as u32).map(|id| sentence.keys.get(id))
        {
            let step = WordStep::of(key);
            let alone = sieve.test(LooseHash::default().with_word(step));
            self.words.push(WordFacts {
                step,
                hash: xxh3_64(key.as_bytes()),
                alone,
            });
        }
        let words = sentence.words;
        for (first, word) in words
            .iter()
            .enumerate()
            .filter(|(_, word)| word.role == Role::Content)
        {
            let facts = &self.words[word.key as usize];
            let mut chances = facts.alone;
            let mut loose = LooseHash::default().with_word(facts.step);
            let mut exact = facts.hash;
            for last in first..words.len().min(first + MOST_WORDS) {
                if chances.is_term
                    && words[last].role == Role::Content
                    && let Some(term) = self.term_at(sentence, &words[first..=last], exact)?
                {
                    let first = sentence.offset + first as u32;
                    matches.push(Match {
                        first,
                        end: sentence.offset + last as u32 + 1,
                        term,
                    });
                }
                let next = words
                    .get(last + 1)
                    .filter(|next| chances.begins_term && (next.continues || next.is_near));
                let Some(next) = next.map(|next| &self.words[next.key as usize]) else {
                    break;
                };
                loose = loose.with_word(next.step);
                exact = (exact.rotate_left(23) ^ exact >> 7).wrapping_mul(0xbf58_476d_1ce4_e5b9)
                    ^ next.hash;
                chances = sieve.test(loose);
            }
        }
        Ok(())
    }

    #[inline]
    fn term_at(&mut self, sentence: Sentence, words: &[Word], hash: u64) -> Result<Option<TermId>> {
        let known = match self.known.get(&hash) {
            Some(&known) => known,
            None => self.look_up(sentence.keys, words, hash)?,
        };
        let Some(known) = known else {
            return Ok(None);
        };
        Ok(match (known.by_case, sentence.reach_of(words)) {
            (Some(by_case), _) if self.minds_case => {
                let in_capitals = is_in_capitals(sentence.spelling(words[0].start));
                // In a sentence that is all in capitals, they say nothing.
                let shouted =
                    || by_case[0].filter(|_| in_capitals && !sentence.has_small_letters());
                by_case[usize::from(in_capitals)].or_else(shouted)
            }
            (_, Some(Reach::Run)) => Some(known.term),
            (_, Some(Reach::StopWords)) if known.reach != Reach::Run => Some(known.term),
            (_, Some(Reach::Commas)) if known.reach == Reach::Commas => Some(known.term),
            _ => None,
        })
    }

    #[cold]
    fn look_up(&mut self, keys: &Dictionary, words: &[Word], hash: u64) -> Result<Option<Known>> {
        let key = Vec::from_iter(words.iter().map(|word| keys.get(word.key))).join(" ");
        let meaning = self.vocabulary.meaning(&key)?;
        let known = meaning.map(|meaning| Known {
            reach: meaning.reach,
            term: self.number(meaning.term),
            by_case: meaning
                .by_case
                .map(|terms| terms.map(|term| term.map(|term| self.number(term)))),
        });
        self.known.insert(hash, known);
        Ok(known)
    }

    fn number(&mut self, term: Term) -> TermId {
        // Its fields are texts and a finite number, which always serialise. They go on an object that is open already.
        let mut json = serde_json::to_vec(&term).unwrap_or_default();
        json.splice(..json.len().min(1), *b",");
        self.terms.push(MetTerm { term, json });
        self.terms.len() as TermId - 1
    }
}
