//! The phrase that the findings are about.

/// What findings may say of a phrase, beside its evidence.
pub struct Subject<'a> {
    /// Its usual spelling.
    pub phrase: &'a str,
    /// The keys of its words.
    pub keys: &'a [&'a str],
    /// How often it occurs.
    pub occurrences: u64,
    /// How many records hold it.
    pub documents: u64,
    /// Whether its shares come from all its occurrences, and not from a sample.
    pub is_seen_whole: bool,
}

impl Subject<'_> {
    /// Its words as the phrase spells them. Where the pieces of the spelling do not match the words one for one, the
    /// keys stand in, so that a finding never names another word than the one that was measured.
    pub(crate) fn words(&self) -> Vec<&str> {
        let partings: [&[char]; 2] = [&[' '], &[' ', '-', '‐', '‑', '–']];
        let pieces = |marks: &[char]| {
            let pieces = self.phrase.split(marks).filter(|piece| !piece.is_empty());
            Vec::from_iter(pieces.map(|piece| piece.trim_end_matches(',')))
        };
        let mut spellings = partings.into_iter().map(pieces);
        spellings
            .find(|pieces| pieces.len() == self.keys.len())
            .unwrap_or_else(|| self.keys.to_vec())
    }
}
