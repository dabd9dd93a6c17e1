//! What folding makes of a part of a word, for searches that run while someone types.
//!
//! [`fold`] needs the whole word. It leaves `paed` alone because that is too short, and `colou` because the `r` is
//! still to come, so neither would be found in a key. Here the same tables are applied to such parts. No stored key
//! depends on this.

use super::edition::Edition;
use super::fold::{
    BRITISH_ENDINGS, BRITISH_PARTS, LONG_PLURAL_ENDINGS, PLURAL_ENDINGS, fold, transliterate,
};
use super::look_alikes::as_meant;

/// A shorter part could go on in too many ways to guess at them.
const SHORTEST_TO_COMPLETE: usize = 4;
/// One letter is no sign that a British spelling has begun: `hypo` is seldom the start of `hypoe`.
const LEAST_BEGUN: usize = 2;

/// The forms that a part of a word may have in the word's key.
///
/// ```
/// use medphrase_text::WordPart;
///
/// assert_eq!(WordPart::new("Foet").respelt, ["fet"]);
/// assert_eq!(WordPart::new("colou").respelt, ["color"]);
/// assert!(WordPart::new("arteri").endings.contains(&"artery".into()));
/// assert!(WordPart::new("hypo").respelt.is_empty());
/// ```
#[derive(Clone, Debug)]
pub struct WordPart {
    /// The part in lower case, without accents, and with Greek letters spelled out.
    pub plain: String,
    /// Its American spellings, which may stand anywhere in a key.
    pub respelt: Vec<String>,
    /// How the key ends if the part stops within an ending that folding changes.
    pub endings: Vec<String>,
}

impl WordPart {
    /// The forms of what someone typed.
    pub fn new(typed: &str) -> Self {
        let plain = Self::plain_form(typed);
        let mut respelt = vec![in_american(&plain)];
        let mut endings = Vec::new();
        if plain.len() >= SHORTEST_TO_COMPLETE {
            let completed = completions(&plain, &BRITISH_PARTS, LEAST_BEGUN);
            respelt.extend(completed.map(|part| in_american(&part)));
            let tables = [&BRITISH_ENDINGS[..], &PLURAL_ENDINGS, &LONG_PLURAL_ENDINGS];
            let words = tables
                .into_iter()
                .flat_map(|table| completions(&plain, table, 1));
            endings.extend(words.map(|word| fold(&word, Edition::LATEST)));
        }
        for forms in [&mut respelt, &mut endings] {
            forms.retain(|form| !form.contains(&plain));
            forms.sort_unstable();
            forms.dedup();
        }
        Self {
            plain,
            respelt,
            endings,
        }
    }

    /// The [`plain`](Self::plain) form alone, which is much cheaper.
    pub fn plain_form(text: &str) -> String {
        if text.is_ascii() {
            text.to_ascii_lowercase()
        } else {
            transliterate(&as_meant(text))
        }
    }
}

fn in_american(part: &str) -> String {
    let respell =
        |part: String, (british, american): &(&str, &str)| part.replace(british, american);
    BRITISH_PARTS.iter().fold(part.into(), respell)
}

/// The part with the rest of each spelling of a table whose first letters, at least `least` of them, it ends in.
fn completions(part: &str, table: &[(&str, &str)], least: usize) -> impl Iterator<Item = String> {
    table.iter().flat_map(move |(spelling, _)| {
        (least..spelling.len())
            .filter(move |&begun| part.ends_with(&spelling[..begun]))
            .map(move |begun| format!("{part}{}", &spelling[begun..]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_found_in_its_key_at_every_stage_of_typing() {
        let words = "Haemorrhages paediatric sulphate leucocytes randomisation randomised behaviours fibres \
                     signalling arteries metastases stenoses catalogue Sjögren analysed litres";
        for word in words.split(' ') {
            let key = fold(word, Edition::LATEST);
            for length in SHORTEST_TO_COMPLETE..word.chars().count() {
                let part = WordPart::new(&String::from_iter(word.chars().take(length)));
                // Folding alone copes once only the `s` of a plural is missing.
                let whole = fold(&part.plain, Edition::LATEST);
                let mut inside = part.respelt.iter().chain([&part.plain, &whole]);
                assert!(
                    inside.any(|form| key.contains(form))
                        || part.endings.iter().any(|form| key.ends_with(form)),
                    "{part:?} is not in {key}"
                );
            }
        }
    }
}
