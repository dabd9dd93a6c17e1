//! Goes from tokens back to the text that they were cut from, and from its bytes to its code points.

use std::ops::Range;

use medphrase_text::{Dictionary, Token};

/// The length and the first byte of each token of a dictionary, which is nearly always enough to find it in a text.
pub(crate) struct TokenShapes<'a> {
    spellings: &'a Dictionary,
    shapes: Vec<(u32, u8)>,
}

impl<'a> TokenShapes<'a> {
    pub fn of(spellings: &'a Dictionary) -> Self {
        let shapes = spellings
            .iter()
            .map(|token| (token.len() as u32, token.as_bytes()[0]));
        Self {
            spellings,
            shapes: shapes.collect(),
        }
    }

    /// Finds the bytes of a text's tokens. Between two of them there is only white space, or the mark of a boundary.
    pub fn locate(&self, text: &str, tokens: &[Token], places: &mut Vec<Range<u32>>) {
        let bytes = text.as_bytes();
        let mut at = 0;
        let place = |token: &Token| {
            let (length, first) = self.shapes[token.id() as usize];
            // The token says whether a space comes first, so the next place does not wait for this one's byte.
            let mut start = at + u32::from(token.is_spaced());
            // Only an ASCII token is told by its first byte from whatever else could stand here.
            if at == 0 || !first.is_ascii() || bytes.get(start as usize) != Some(&first) {
                start = at
                    + text[at as usize..]
                        .find(self.spellings.get(token.id()))
                        .unwrap_or(0) as u32;
            }
            at = start + length;
            start..at
        };
        places.clear();
        places.extend(tokens.iter().map(place));
    }
}

/// Counts the code points before rising places in a text.
pub(crate) struct CodePoints<'a> {
    /// The text, unless it is ASCII.
    text: Option<&'a str>,
    byte: usize,
    count: usize,
}

impl<'a> CodePoints<'a> {
    pub fn of(text: &'a str) -> Self {
        Self {
            text: (!text.is_ascii()).then_some(text),
            byte: 0,
            count: 0,
        }
    }

    /// The code points of some bytes, which must not start before the last that were asked about.
    #[inline]
    pub fn range(&mut self, bytes: Range<usize>) -> Range<usize> {
        let Some(text) = self.text else {
            return bytes;
        };
        self.count += text[self.byte..bytes.start].chars().count();
        self.byte = bytes.start;
        self.count..self.count + text[bytes].chars().count()
    }
}
