//! The topic and the wording of each column, by its name. A column that is missing here is still explained, by its
//! own description, but is merged with no other.

use crate::topic::*;
use crate::wording::End;
use crate::wording::Wording::{self, *};

/// How one column is explained.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub topic: &'static Topic,
    /// The word of the phrase that it is about, if it is about one.
    pub end: Option<End>,
    pub wording: Wording,
    /// Whether it makes sense for a phrase of one word, for which some columns hold a mere stand-in.
    pub suits_one_word: bool,
}

type Found = Option<(&'static Topic, Wording)>;

pub(crate) fn entry(name: &str) -> Option<Entry> {
    // This column is on the last word, though its name does not say so.
    let name = if name == "near terms" {
        "last context of term"
    } else {
        name
    };
    let of_end = |end: End| {
        let rest = name.strip_prefix(end.name())?.strip_prefix(' ')?;
        Some((Some(end), of_one_word(rest)?))
    };
    let of_phrase = || {
        of_counts(name)
            .or_else(|| of_text(name))
            .or_else(|| of_lexicon(name))
    };
    let (end, (topic, wording)) = of_phrase()
        .map(|found| (None, found))
        .or_else(|| of_end(End::First))
        .or_else(|| of_end(End::Last))
        .or_else(|| Some((None, of_tags(name)?)))?;
    Some(Entry {
        topic,
        end,
        wording,
        suits_one_word: ![COHESION, WORD_MIX, SIBLINGS].contains(&topic)
            && !["one word", "one more"].contains(&name),
    })
}

/// The columns that come from the index.
#[rustfmt::skip]
fn of_counts(name: &str) -> Found {
    Some(match name {
        "f1" | "documents" | "whole documents" => (FREQUENCY, Silent),
        "repetition" => (REPETITION, Above(1.5, "records that use it tend to repeat it")),
        "least repeated word" => (REPETITION, Silent),
        "f2" | "f3" | "f6" | "f7" | "f8" | "f9" | "weakest split" | "rarest word" | "likeness" => (COHESION, Silent),
        "weakest overlap" => (COHESION, Above(0.3, "its words occur together much of the time")),
        "of prefix" => (COHESION, Above(0.3, "{all but last} is {often} followed by {last}")),
        "of suffix" => (COHESION, Above(0.3, "{all but first} {often} comes after {first}")),
        "f4" | "f5" => (WHOLENESS, Silent),
        "f10" | "f11" => (COHESION, Silent),
        "words" | "letters" => (LENGTH, Silent),
        "single word" => (LENGTH, Fact("it is a single word")),
        "of" => (LENGTH, Fact("it has “of” in it")),
        "and" => (LENGTH, Fact("it has “and” in it")),
        "connector" => (LENGTH, Fact("it has a connecting word in it")),
        "year" => (YEARS, Silent),
        _ => return None,
    })
}

/// The columns on the phrase's occurrences.
#[rustfmt::skip]
fn of_text(name: &str) -> Found {
    Some(match name {
        "whole" => (WHOLENESS, Merit("it is {often} a complete noun phrase")),
        "opens" => (WHOLENESS, Merit("it {often} stands with no modifier before it")),
        "closes" => (WHOLENESS, Merit("it {often} ends its noun phrase")),
        "left extended" => (WHOLENESS, Flaw("another word is {often} attached before it")),
        "right extended" => (WHOLENESS, Flaw("another word is {often} attached after it")),
        "left commonest" | "left connected" => (WHOLENESS, Suspect(0.5, "it is {often} the end of one and the same longer phrase")),
        "right commonest" | "right connected" => (WHOLENESS, Suspect(0.5, "it is {often} the start of one and the same longer phrase")),
        "left variety" | "right variety" | "freedom" => (WHOLENESS, Silent),
        "fragment" => (WHOLENESS, Suspect(0.5, "it is mostly a piece of one longer phrase")),
        "only a piece" => (WHOLENESS, Suspect(1.0, "it is nearly always a piece of one longer phrase")),

        "cuts left" => (OVERLAP, Flaw("it {often} starts in the middle of a hyphenated word")),
        "cuts right" => (OVERLAP, Flaw("it {often} ends in the middle of a hyphenated word")),
        "in long form" => (OVERLAP, Flaw("it is {often} only part of what an abbreviation stands for")),
        "around long form" => (OVERLAP, Flaw("an abbreviation {often} stands for just its last words")),
        "ends known" => (OVERLAP, Habit("in the text it is {often} the end of a longer known term")),
        "inside known" => (OVERLAP, Habit("in the text it is {often} part of a longer known term")),
        "crosses left" => (OVERLAP, Flaw("it {often} starts in the middle of a known term")),
        "crosses right" => (OVERLAP, Flaw("it {often} ends in the middle of a known term")),

        "inner verb" => (GRAMMAR, Flaw("it {often} has a verb or an adverb in it")),
        "inner participle" => (GRAMMAR, Flaw("it {often} has a participle in it")),
        "inner adjective" => (GRAMMAR, Habit("it {often} has an adjective in the middle")),

        "one word" => (WRITING, Habit("it is {often} written as one hyphenated word")),
        "first hyphen" => (WRITING, Habit("a hyphen {often} follows {first}")),
        "last hyphen" => (WRITING, Habit("a hyphen {often} comes before {last}")),
        "possessive" => (WRITING, Habit("{first} {often} has a possessive or a sign")),
        "first capital" => (WRITING, Habit("{first} is {often} capitalised in mid-sentence, like a name")),
        "last capital" => (WRITING, Habit("{last} is {often} capitalised")),
        "first symbol" => (WRITING, Habit("{first} is {often} written as an acronym or a symbol")),
        "last symbol" => (WRITING, Habit("{last} is {often} written as an acronym or a symbol")),
        "first s" => (WRITING, Habit("its first word {often} ends in s, like a plural")),
        "last s" => (WRITING, Habit("it {often} ends in s, like a plural")),

        "keyword" => (PROMINENCE, Above(1.0, "it is among the keywords that authors give")),
        "title" => (PROMINENCE, Merit("it is {often} in a title")),
        "first sentence" => (PROMINENCE, Merit("it is {often} in the first sentence of an abstract")),
        "abbreviated" => (PROMINENCE, Above(0.01, "authors define an abbreviation for it")),

        "listed" => (LISTS, Merit("it is {often} an item in a list")),

        "opens sentence" => (SURROUNDINGS, Habit("it {often} opens a sentence")),
        "after the" => (SURROUNDINGS, Habit("it {often} follows “the”")),
        "after a" => (SURROUNDINGS, Habit("it {often} follows “a” or “an”")),
        "after of" => (SURROUNDINGS, Habit("it {often} follows “of”")),
        "after with" => (SURROUNDINGS, Habit("it {often} follows “with”")),
        "after by" => (SURROUNDINGS, Habit("it {often} follows “by”")),
        "after in" => (SURROUNDINGS, Habit("it {often} follows “in”")),
        "before of" => (SURROUNDINGS, Habit("it is {often} followed by “of”")),
        "before is" => (SURROUNDINGS, Habit("it is {often} followed by “is” or “are”")),
        "before bracket" => (SURROUNDINGS, Habit("it is {often} followed by a bracket")),
        _ => return None,
    })
}

/// The columns that compare the whole phrase with the known terms.
#[rustfmt::skip]
fn of_lexicon(name: &str) -> Found {
    Some(match name {
        "suffix known" => (PARTS, Fact("it is the known term {all but first} with {first} before it")),
        "prefix known" => (PARTS, Fact("it is the known term {all but last} with {last} after it")),
        "shortened known" => (PARTS, Fact("it is a known term with one word put into the middle")),

        "begins terms" => (HOLDERS, Terms("{terms} begin{s} with it")),
        "ends terms" => (HOLDERS, Terms("{terms} end{s} with it")),
        "inside terms" => (HOLDERS, Terms("{terms} hold{s} it in the middle")),
        "one before" => (HOLDERS, Terms("{terms} add{s} one word before it")),
        "one after" => (HOLDERS, Terms("{terms} add{s} one word after it")),
        "one more" => (HOLDERS, Terms("{terms} hold{s} all its words and one more")),

        "first pair" => (WORD_MIX, Above(0.5, "{terms} begin{s} with the same two words")),
        "last pair" => (WORD_MIX, Above(0.5, "{terms} end{s} with the same two words")),
        "frame" => (WORD_MIX, Above(0.5, "{terms} begin{s} with {first} and end{s} with {last}")),
        "both ends" => (WORD_MIX, Terms("{terms} hold{s} both {first} and {last}")),
        "strangest word" | "strangest pair" | "loosest pair" => (WORD_MIX, Silent),
        "ending and last terms" => (WORD_MIX, Above(0.5, "{terms} end{s} with {last} and begin{s} with a word that ends like {first}")),
        "first and ending terms" => (WORD_MIX, Above(0.5, "{terms} begin{s} with {first} and end{s} with a word that ends like {last}")),
        "ending and last rate" | "ending and last ratio" | "first and ending rate" | "first and ending ratio" => (WORD_MIX, Silent),

        "other first terms" => (SIBLINGS, Terms("{terms} put{s} another word before {all but first}")),
        "other last terms" => (SIBLINGS, Terms("{terms} put{s} another word after {all but last}")),
        "other first rate" | "other first ratio" | "other last rate" | "other last ratio" => (SIBLINGS, Silent),
        "inner swaps" => (SIBLINGS, Above(0.5, "a known term differs only in a middle word, and the lexicon uses the two words alike")),
        "inner swap" | "inner swap total" => (SIBLINGS, Silent),

        "same stems" => (TWINS, Above(0.5, "{terms} use{s} words with the same stems")),
        "same letters" => (TWINS, Fact("a known term has the same letters, joined or parted otherwise")),
        "closed up" => (TWINS, Fact("it is a known phrase written as one word")),
        "commoner twin" => (TWINS, Suspect(2.0, "it may hold a misspelling of a commoner word")),
        _ => return None,
    })
}

/// The columns that there are two of, by what follows `first` or `last` in their names.
#[rustfmt::skip]
fn of_one_word(rest: &str) -> Found {
    Some(match rest {
        "word known" => (PARTS, Fact("{word} is a known term by itself")),
        "word terms" => (WORD_IN_TERMS, Terms("{terms} {begin}{s} with {word}")),
        "word inner" => (WORD_IN_TERMS, Above(0.5, "{terms} hold{s} {word} in the middle")),
        "word rate" | "word ratio" | "word opposite" => (WORD_IN_TERMS, Silent),

        "ending terms" | "ending rate" | "ending ratio" | "letters of term" | "letters of lexicon" => (WORD_SPELLING, Silent),
        "word letters" => (WORD_SPELLING, Silent),
        "word digits" => (WORD_SPELLING, Fact("{word} has digits in it")),

        "word verb" => (WORD_IN_TEXT, Flaw("across the corpus, {word} is {often} a verb")),
        "word participle" => (WORD_IN_TEXT, Flaw("across the corpus, {word} is {often} a participle")),
        "word noun" | "word adjective" | "word opens" | "word closes" | "word alone" | "word capital" | "word title"
        | "word after hyphen" | "word before hyphen" | "word count" | "word repetition" | "context of term" => (WORD_IN_TEXT, Silent),
        _ if rest.starts_with("vector ") => (WORD_IN_TEXT, Silent),

        "swaps" => (SIBLINGS, Above(0.5, "a known term has another word in place of {word}, and the lexicon uses the two words alike")),
        "analogy" => (SIBLINGS, Above(0.5, "a known term has a similar word in place of {word}")),
        "swap" | "swap total" | "analogy of three" | "analogies" => (SIBLINGS, Silent),

        "noun" => (GRAMMAR, Above(0.5, "{word} is {often} a noun in it")),
        "adjective" => (GRAMMAR, Habit("{word} is {often} an adjective in it")),
        "participle" => (GRAMMAR, Flaw("{word} is {often} a participle in it")),
        "verb" => (GRAMMAR, Flaw("{word} is {often} a verb in it")),
        "adverb" => (GRAMMAR, Flaw("{word} is {often} an adverb in it")),
        "number" => (GRAMMAR, Habit("{word} is {often} a number in it")),
        _ => return None,
    })
}

/// The columns on parts of speech whose names hold a tag, and those of the paper, which read one sentence.
#[rustfmt::skip]
fn of_tags(name: &str) -> Found {
    Some(match name.split_once(' ').map_or(name, |(place, _)| place) {
        "before" | "after" => (SURROUNDINGS, Silent),
        "inner" => (GRAMMAR, Silent),
        "t0" => (SURROUNDINGS, Tag("in one sample sentence, what comes before it is tagged {tag}")),
        "tn+1" => (SURROUNDINGS, Tag("in one sample sentence, what comes after it is tagged {tag}")),
        "t1" => (GRAMMAR, Tag("in one sample sentence, {first} is tagged {tag}")),
        "tn" => (GRAMMAR, Tag("in one sample sentence, {last} is tagged {tag}")),
        _ => return None,
    })
}
