//! The name under which a column of evidence is printed. It has only letters, digits and `_`, which every learner takes.

use std::fmt::Write;

/// `first word count` is `first_word_count`, and `tn+1` is `tn_plus_1`.
///
/// A tagger's tags may be any marks, so each other mark is spelt by its code point, which keeps the names apart.
pub(crate) fn printed_name(name: &str) -> String {
    let mut printed = String::new();
    for letter in name.chars() {
        match letter {
            ' ' => printed.push('_'),
            '+' => printed.push_str("_plus_"),
            _ if letter.is_ascii_alphanumeric() => printed.push(letter),
            // Writing to a string cannot fail.
            _ => drop(write!(printed, "u{:x}", u32::from(letter))),
        }
    }
    printed
}
