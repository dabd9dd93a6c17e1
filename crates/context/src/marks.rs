//! Marks: the facts that are either true or false of one occurrence of a phrase. The scan stores them
//! as bits, and the table of evidence has a column for the share of occurrences with each.

use medphrase_tagger::Coarse;
use medphrase_text::Definition;

use crate::view::{Cue, SentenceView, TokenShape};

/// One occurrence in its sentence.
pub(crate) struct MatchInSentence<'a> {
    pub view: &'a SentenceView<'a>,
    pub first: usize,
    pub last: usize,
    pub definitions: &'a [Definition],
}

impl MatchInSentence<'_> {
    fn cue_before(&self) -> Cue {
        self.view
            .cue(self.view.sentence.words[self.first].start.wrapping_sub(1))
    }

    fn cue_after(&self) -> Cue {
        self.view.cue(self.view.sentence.words[self.last].end)
    }

    fn any_inner_tag(&self, test: impl Fn(u8) -> bool) -> bool {
        let inner = self.view.sentence.words[..self.last]
            .iter()
            .skip(self.first + 1);
        inner.map(|word| self.view.tag(word.head)).any(test)
    }

    fn shape(&self, place: usize) -> TokenShape {
        self.view.shape(place)
    }

    fn is_whole(&self) -> bool {
        self.view.opens_noun_phrase(self.first) && self.view.closes_noun_phrase(self.last)
    }

    pub fn definition(&self) -> Option<&Definition> {
        self.definitions
            .iter()
            .find(|long| (long.first, long.last) == (self.first, self.last))
    }
}

macro_rules! marks {
    ($at:ident; $($mark:ident, $needs_tags:literal, $name:literal, $meaning:literal, $test:expr;)*) => {
        /// Something that may be true of an occurrence.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Mark { $(#[doc = $meaning] $mark),* }

        impl Mark {
            /// Every mark, in order.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$mark),*];

            /// The name of its column.
            #[inline]
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// What it says, in plain words.
            #[inline]
            pub fn meaning(self) -> &'static str {
                [$($meaning),*][self as usize]
            }

            /// Whether only a tagged sentence can show it.
            #[inline]
            pub(crate) fn needs_tags(self) -> bool {
                [$($needs_tags),*][self as usize]
            }
        }

        /// A bit for each mark that holds.
        pub(crate) fn marks($at: &MatchInSentence) -> u64 {
            0 $(| u64::from($test) << Mark::$mark as u32)*
        }
    };
}

marks! { at;
    Tagged, false, "tagged", "it is in a tagged sentence", at.view.tags.is_some();
    CaseShown, false, "mid-sentence", "it is in an abstract and does not open its sentence",
        at.view.shows_case(at.first);
    Whole, true, "whole", "it is a whole noun phrase", at.is_whole();
    Opens, true, "opens", "no modifier comes before it",
        at.view.tags.is_some() && at.view.opens_noun_phrase(at.first);
    Closes, true, "closes", "it ends a noun phrase", at.view.closes_noun_phrase(at.last);
    InnerVerb, true, "inner verb", "it holds a verb or an adverb",
        at.any_inner_tag(|tag| tag == Coarse::Verb as u8 || tag == Coarse::Adverb as u8);
    InnerParticiple, true, "inner participle", "it holds a participle",
        at.any_inner_tag(|tag| tag == Coarse::Participle as u8);
    InnerAdjective, true, "inner adjective", "it holds an adjective",
        at.any_inner_tag(|tag| tag == Coarse::Adjective as u8);
    CutsLeft, false, "cuts left", "it starts in the middle of a hyphenated word", at.view.is_bound(at.first);
    CutsRight, false, "cuts right", "it ends in the middle of a hyphenated word",
        at.view.is_bound(at.last + 1);
    OneWord, false, "one word", "it is written as one hyphenated word",
        (at.first + 1..=at.last).all(|place| at.view.is_bound(place));
    FirstBound, false, "first hyphen", "a hyphen follows its first word", at.view.is_bound(at.first + 1);
    LastBound, false, "last hyphen", "a hyphen precedes its last word", at.view.is_bound(at.last);
    Possessive, false, "possessive", "its first word has a possessive or a sign",
        { let word = at.view.sentence.words[at.first]; word.end > word.start + 1 };
    Title, false, "title", "it is in a title", at.view.is_title;
    FirstSentence, false, "first sentence", "it is in an abstract's first sentence",
        at.view.sentence.number == at.view.sentence.record.body().start;
    OpensSentence, false, "opens sentence", "it opens its sentence", at.first == 0;
    FirstCapital, false, "first capital", "its first word is capitalised in mid-sentence",
        at.view.shows_case(at.first) && at.shape(at.first).is_capitalised;
    LastCapital, false, "last capital", "its last word is capitalised in an abstract",
        !at.view.is_title && at.shape(at.last).is_capitalised;
    FirstSymbol, false, "first symbol", "its first word is an acronym or a symbol",
        at.shape(at.first).is_symbol;
    LastSymbol, false, "last symbol", "its last word is an acronym or a symbol",
        at.shape(at.last).is_symbol;
    FirstPlural, false, "first s", "its first word ends in s", at.shape(at.first).ends_in_s;
    LastPlural, false, "last s", "its last word ends in s", at.shape(at.last).ends_in_s;
    Defined, false, "abbreviated", "its abbreviation follows it", at.definition().is_some();
    InLongForm, false, "in long form", "it is only part of what an abbreviation stands for",
        at.definitions.iter().any(|long| long.first <= at.first && at.last <= long.last) && at.definition().is_none();
    AroundLongForm, false, "around long form", "an abbreviation stands for only its last words",
        at.definitions.iter().any(|long| long.first > at.first && long.last == at.last);
    Listed, false, "listed", "it is an item of a list",
        matches!(
            (at.cue_before(), at.cue_after()),
            (Cue::Comma, Cue::Comma | Cue::And | Cue::Close) | (Cue::Open, Cue::Comma | Cue::Close)
        );
    AfterThe, false, "after the", "it follows `the`", at.cue_before() == Cue::The;
    AfterA, false, "after a", "it follows `a`", at.cue_before() == Cue::Indefinite;
    AfterOf, false, "after of", "it follows `of`", at.cue_before() == Cue::Of;
    AfterWith, false, "after with", "it follows `with`", at.cue_before() == Cue::With;
    AfterBy, false, "after by", "it follows `by`", at.cue_before() == Cue::By;
    AfterIn, false, "after in", "it follows `in`", at.cue_before() == Cue::In;
    BeforeOf, false, "before of", "`of` follows it", at.cue_after() == Cue::Of;
    BeforeIs, false, "before is", "`is` or `are` follows it", at.cue_after() == Cue::Copula;
    BeforeBracket, false, "before bracket", "a bracket opens after it", at.cue_after() == Cue::Open;
}
