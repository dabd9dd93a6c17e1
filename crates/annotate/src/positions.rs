//! Goes from tokens back to the text that they were cut from, and from its bytes to its code points.

use std::ops::Range;

use medphrase_text::{Dictionary, Token};

/// Finds the bytes of a text's tokens. Between two of them there is only white space, or the mark of a boundary.
pub(crate) fn locate_tokens(
    text: &str,
    tokens: &[Token],
    spellings: &Dictionary,
    places: &mut Vec<Range<u32>>,
) {
    let bytes = text.as_bytes();
    let mut at = 0;
    for token in tokens {
        let spelling = spellings.get(token.id());
        at += usize::from(bytes.get(at) == Some(&b' '));
        // Only an ASCII token is told by its first byte from whatever else could stand here.
        let first = spelling.as_bytes()[0];
        if !first.is_ascii() || bytes.get(at) != Some(&first) {
            at += text[at..].find(spelling).unwrap_or(0);
        }
        places.push(at as u32..(at + spelling.len()) as u32);
        at += spelling.len();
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
