//! Reads the text of a search as pieces, by the word rule of the run.

use medphrase_text::{WordPart, WordRule};

use crate::aliases::closed_up;

/// Some pieces of a search, with a bit for each. Any further pieces are ignored.
pub(super) type PieceSet = u16;
/// A word seldom stands for more typed ones than this.
const MOST_JOINED: usize = 4;

/// A word of a search, or several adjacent ones joined.
pub(super) struct Piece {
    /// The typed words that it stands for.
    pub covers: PieceSet,
    /// Its letters as they were typed, in their plain form.
    pub typed: String,
    /// The keys that the word rule gives it.
    pub keys: Vec<String>,
}

/// The words of a search. Text that is all punctuation has none.
pub(super) fn read(search: &str, rule: &WordRule) -> Vec<Piece> {
    let keys_of =
        |text: &str| Vec::from_iter(rule.read_phrase(text).into_iter().map(|word| word.1));
    let mut pieces = Vec::new();
    let mut before = "";
    for chunk in search.split_whitespace() {
        let keys = keys_of(chunk);
        // The word before may change a key: `II` is `2` after `type`.
        let in_context = keys_of(&format!("{before} {chunk}"));
        let in_context = &in_context[in_context.len().saturating_sub(keys.len())..];
        for (place, key) in keys.iter().enumerate() {
            let Some(covers) = PieceSet::checked_shl(1, pieces.len() as u32) else {
                return pieces;
            };
            let typed = WordPart::plain_form(if keys.len() == 1 { chunk } else { key });
            let mut keys = vec![key.clone()];
            keys.extend(in_context.get(place).filter(|&other| other != key).cloned());
            keys.extend(closed_up(key));
            pieces.push(Piece {
                covers,
                // Quotes and brackets around a word are no part of it, but the sign of `CD4+` is.
                typed: typed
                    .trim_matches(|mark: char| !mark.is_alphanumeric() && !key.contains(mark))
                    .into(),
                keys,
            });
        }
        before = chunk;
    }
    pieces
}

/// Each series of adjacent pieces, as one.
pub(super) fn joined(pieces: &[Piece]) -> impl Iterator<Item = Piece> {
    let series = (2..=MOST_JOINED).flat_map(|length| pieces.windows(length));
    series.map(|series| Piece {
        covers: series.iter().map(|piece| piece.covers).sum(),
        typed: series.iter().map(|piece| piece.typed.as_str()).collect(),
        keys: vec![String::from_iter(
            series.iter().filter_map(|piece| piece.keys.last().cloned()),
        )],
    })
}
