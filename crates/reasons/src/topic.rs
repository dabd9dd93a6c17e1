//! The topics under which kindred columns are added up. The [catalogue](crate::catalogue) gives each column its topic.
//!
//! The texts are templates, which [`wording`](crate::wording) fills in. A topic whose name has `{end}` is really two,
//! one for the phrase's first word and one for its last.

/// Something that several columns measure.
#[derive(Debug, PartialEq)]
pub(crate) struct Topic {
    /// What it is about, as a heading.
    pub name: &'static str,
    /// The finding if it raised the score and no column has anything plainer to say. It states only the model's
    /// opinion, and so is true whatever the values are.
    pub raised: &'static str,
    /// The same if it lowered the score.
    pub lowered: &'static str,
}

macro_rules! topics {
    ($($topic:ident: $name:literal, $raised:literal, $lowered:literal;)*) => {
        $(pub(crate) const $topic: &Topic = &Topic { name: $name, raised: $raised, lowered: $lowered };)*
    };
}

topics! {
    FREQUENCY: "How often it occurs",
        "it occurs {occurrences}, in {records}",
        "it occurs {occurrences}, in {records}";
    REPETITION: "How records repeat it and its words",
        "records repeat it and its words as they do known terms",
        "the way that records repeat it and its words counts against it";
    COHESION: "How its words keep together",
        "its words keep together as those of known terms do",
        "how closely its words keep together counts against it";
    LENGTH: "Its length and connecting words",
        "its length, {words}, is usual for a known term",
        "its length, {words}, is less usual for a known term";
    WHOLENESS: "Whether it stands on its own in the text",
        "it stands on its own in sentences, as known terms do",
        "the way that it joins the words beside it counts against it";
    OVERLAP: "Whether it overlaps other terms in the text",
        "it does not look like a piece cut from another term",
        "the way that it overlaps other terms in the text gives it no support";
    GRAMMAR: "Its parts of speech",
        "its parts of speech are usual for a known term",
        "its parts of speech are unusual for a known term";
    WRITING: "Its capitals, hyphens and plurals",
        "its use of capitals, hyphens and plurals is usual for a known term",
        "its use of capitals, hyphens and plurals is less usual for a known term";
    PROMINENCE: "Its use in titles, keywords and abbreviations",
        "authors give it the prominence that they give known terms",
        "its use in titles, keywords and abbreviations gives it no support";
    LISTS: "Its place in lists",
        "its place in lists speaks for it",
        "its place in lists does not speak for it";
    SURROUNDINGS: "The words before and after it",
        "the words around it are like those around known terms",
        "the words around it count against it";
    YEARS: "The years of its records",
        "the years of its records are usual for a known term",
        "the years of its records are less usual for a known term";
    WORD_IN_TEXT: "How the corpus uses its {end} word",
        "the way that the corpus uses {word} speaks for it",
        "the way that the corpus uses {word} counts against it";
    WORD_IN_TERMS: "How known terms use its {end} word",
        "the lexicon's use of {word} speaks for it",
        "phrases that {begin} with {word} are less likely to be known terms";
    WORD_SPELLING: "The spelling of its {end} word",
        "{word} is spelt like the words of known terms",
        "the spelling of {word} counts against it";
    WORD_MIX: "How known terms combine its words",
        "known terms combine words much as it does",
        "the way that known terms combine its words gives it little support";
    PARTS: "The known terms inside it",
        "the way that it builds on known terms speaks for it",
        "the way that it builds on known terms, or on none, speaks against it";
    HOLDERS: "The longer known terms that hold it",
        "its relation to longer known terms speaks for it",
        "longer known terms give it no support";
    SIBLINGS: "Known terms that differ from it in one word",
        "phrases that differ from it in one word tend to be known terms",
        "phrases that differ from it in one word give it little support";
    TWINS: "Known terms that are spelt nearly like it",
        "its likeness in spelling to other terms speaks for it",
        "it gains nothing from known terms that are spelt like it";
}
