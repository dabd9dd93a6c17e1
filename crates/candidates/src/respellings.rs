//! Finds the rows that are terms of the lexicon, though the lexicon gives them another key.
//!
//! | The lexicon has | The text has | Why the keys differ |
//! |---|---|---|
//! | `PI3K-Akt pathway` | `PI3K/Akt pathway`, or the other way round | A slash joins two words into one |
//! | `sars virus` | `SARS virus` | Small letters make the acronym look like a plural |
//! | `T CELLS` | `T cells` | Capitals make the plural look like an acronym |

use medphrase_index::Index;
use medphrase_lexicon::{Lexicon, Term};
use medphrase_store::{Bits, Result};
use medphrase_text::{ACRONYM_S, parted_key};

/// The row of a term's key, and those of its other spellings.
pub(crate) fn rows_of_key(
    key: &str,
    index: &Index,
    lexicon: &Lexicon,
    rows: &mut Vec<u32>,
) -> Result<()> {
    rows.extend(index.find_key(key));
    rows.extend(parted_key(key).and_then(|parted| index.find_key(&parted)));
    if key.contains(ACRONYM_S)
        && let Some(row) = index.find_key(&key.replace(ACRONYM_S, ""))
        && is_phrase_in_capitals(key, lexicon)?
    {
        rows.push(row);
    }
    Ok(())
}

fn is_phrase_in_capitals(key: &str, lexicon: &Lexicon) -> Result<bool> {
    let is_so = |term: Term| term.text.contains(' ') && !term.text.contains(char::is_lowercase);
    Ok(lexicon.term(key)?.is_some_and(is_so))
}

/// The keys of the excluded terms that the row with this key stands for: its own, and those spelt otherwise.
pub(crate) fn excluded_keys_of_row(key: &str, lexicon: &Lexicon) -> Result<Vec<String>> {
    let mut keys = vec![key.to_owned()];
    keys.extend(key_spelt_otherwise(key, lexicon)?);
    for other in lexicon.excluded_keys_like(key) {
        if parted_key(other).as_deref() == Some(key)
            || other.replace(ACRONYM_S, "") == key && is_phrase_in_capitals(other, lexicon)?
        {
            keys.push(other.into());
        }
    }
    keys.retain(|key| lexicon.excludes(key));
    Ok(keys)
}

/// The rows with a joining mark or an acronym that the lexicon writes without, each with the lexicon's key.
pub(crate) fn respelt_rows(index: &Index, lexicon: &Lexicon) -> Result<Vec<(u32, String)>> {
    let is_special = |&word: &u32| {
        index.word(word).contains(ACRONYM_S) || parted_key(index.word(word)).is_some()
    };
    let special: Bits = (0..index.vocabulary() as u32).filter(is_special).collect();
    let found = index.scan_containing(&index.ranges(), &special, |row, _, found| {
        found.extend(
            key_spelt_otherwise(&index.key(row), lexicon)
                .transpose()
                .map(|key| Ok((row, key?))),
        );
    });
    found.into_iter().collect()
}

/// The key under which the lexicon has a name that it lacks under this one.
pub fn key_spelt_otherwise(key: &str, lexicon: &Lexicon) -> Result<Option<String>> {
    if lexicon.contains(key) {
        return Ok(None);
    }
    let parted = parted_key(key);
    if let Some(parted) = parted.as_ref().filter(|parted| lexicon.contains(parted)) {
        return Ok(Some(parted.clone()));
    }
    let acronyms = parted
        .as_deref()
        .unwrap_or(key)
        .split(' ')
        .filter(|word| word.ends_with(ACRONYM_S));
    for spelling in [Some(key), parted.as_deref()]
        .into_iter()
        .flatten()
        .filter(|key| key.contains(ACRONYM_S))
    {
        // `SAR model` has the same key as `sars model`, so the term itself must show the `s`. In `Aids`, it does too.
        let has_acronyms = |term: &Term| {
            let in_small_letters =
                |word: &str| word.chars().skip(1).all(|letter| !letter.is_uppercase());
            let mut acronyms = acronyms.clone();
            acronyms.all(|acronym| {
                let mut words = term.text.split(|mark: char| !mark.is_alphanumeric());
                words.any(|word| word.eq_ignore_ascii_case(acronym) && in_small_letters(word))
            })
        };
        let in_lexicon = spelling.replace(ACRONYM_S, "");
        if lexicon
            .term(&in_lexicon)?
            .as_ref()
            .is_some_and(has_acronyms)
        {
            return Ok(Some(in_lexicon));
        }
    }
    Ok(None)
}
