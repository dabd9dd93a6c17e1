//! Answers a typed text: exact matches first, then a search that forgives more errors until it has enough concepts.

use medphrase_concepts::Concepts;
use medphrase_text::WordRule;

use crate::exact::exact_names;
use crate::ids::Ids;
use crate::index::Index;
use crate::meanings::Tolerance;
use crate::phrasings::phrasings_of;
use crate::search::Search;
use crate::suggestion::Suggestion;

/// The rest of a longer text is ignored.
const MOST_TYPED_BYTES: usize = 1_000;
const MOST_SUGGESTIONS: usize = 200;

/// An index of the names and ids of a lexicon's concepts. Threads can share it.
pub struct TypeAhead {
    concepts: Concepts,
    rule: WordRule,
    index: Index,
    ids: Ids,
}

impl TypeAhead {
    /// Builds the index, on the calling thread. `rule` must be the one that made the lexicon's keys.
    pub fn new(concepts: Concepts, rule: WordRule) -> Self {
        Self {
            index: Index::new(&concepts),
            ids: Ids::new(&concepts),
            concepts,
            rule,
        }
    }

    /// Up to `most` concepts that `typed` may mean, and never more than 200. Each comes once, in this order:
    ///
    /// 1. Those that have it as their id, then as a name, then as their id without its prefix.
    /// 2. Those with a name that has all its words, in any order. The last word may be half typed. Labels, short names
    ///    and names that begin as typed come first.
    /// 3. The same with one typing error, then with two, and so on. A word of three letters may have one error, and an
    ///    unknown word of seven may have two. A number must be right.
    /// 4. If there are none of those and several words were typed, the same with an error in a shorter word.
    ///
    /// Only the first 1,000 bytes are read, and only the first 16 words are searched for.
    pub fn suggest(&self, typed: &str, most: usize) -> Vec<Suggestion> {
        let end = (0..=MOST_TYPED_BYTES).rfind(|&end| typed.is_char_boundary(end));
        let typed = typed[..end.unwrap_or(0)].trim();
        let mut chosen = Chosen {
            concepts: &self.concepts,
            most: most.min(MOST_SUGGESTIONS),
            numbers: Vec::new(),
            suggestions: Vec::new(),
        };
        self.choose_exact(typed, &mut chosen);
        self.choose_by_words(typed, &mut chosen);
        chosen.suggestions
    }

    fn choose_exact(&self, typed: &str, chosen: &mut Chosen) {
        if let Some(concept) = self.concepts.find_id(typed) {
            chosen.add(concept, None, true);
        }
        let ids = self.ids.find(&self.concepts, typed);
        for id in ids.iter().filter(|id| id.is_whole) {
            chosen.add(id.concept, None, true);
        }
        for (concept, name) in exact_names(&self.concepts, &self.rule, typed) {
            chosen.add(concept, Some(name), true);
        }
        for id in &ids {
            chosen.add(id.concept, None, false);
        }
    }

    fn choose_by_words(&self, typed: &str, chosen: &mut Chosen) {
        let phrasings = phrasings_of(&self.index, typed, &self.rule.key_of_phrase(typed));
        let mut search = Search::new(&self.index, &phrasings);
        for tolerance in [
            Tolerance::NoError,
            Tolerance::OneError,
            Tolerance::TwoErrors,
            Tolerance::LastResort,
        ] {
            if chosen.is_full() || tolerance == Tolerance::LastResort && !chosen.numbers.is_empty()
            {
                return;
            }
            for hit in search.hits(tolerance) {
                if chosen.is_full() {
                    return;
                }
                chosen.add(concept_of(&self.concepts, hit.name), Some(hit.name), false);
            }
        }
    }
}

/// The suggestions so far.
struct Chosen<'a> {
    concepts: &'a Concepts,
    most: usize,
    numbers: Vec<u32>,
    suggestions: Vec<Suggestion>,
}

impl Chosen<'_> {
    fn is_full(&self) -> bool {
        self.numbers.len() >= self.most
    }

    fn add(&mut self, concept: u32, name: Option<u32>, is_exact: bool) {
        if !self.is_full() && !self.numbers.contains(&concept) {
            self.numbers.push(concept);
            self.suggestions
                .push(Suggestion::new(self.concepts, concept, name, is_exact));
        }
    }
}

/// The concept that has a name. Names are numbered in the order of their concepts, so this needs no table.
fn concept_of(concepts: &Concepts, name: u32) -> u32 {
    let mut range = 0..concepts.len();
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        if concepts.names(middle).end <= name {
            range.start = middle + 1;
        } else {
            range.end = middle;
        }
    }
    range.start
}
