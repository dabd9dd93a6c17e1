//! PubMed's tagged text: `TI  - ` opens a field, and an indented line goes on with it.

use std::io::BufRead;
use std::path::Path;

use medphrase_text::{LARGEST_RECORD, Lines};

use super::Emit;
use super::fields::{Draft, Field};
use crate::record::{Entry, Record};
use crate::{Annotation, Error, RecordFault};

/// The first record starts within this many lines. What stands above it is a title.
pub(super) const LINES_ABOVE: usize = 20;

/// A record's tags with their values.
type Fields = Vec<(String, String)>;

fn tag_of(line: &str) -> Option<(&str, &str)> {
    let (tag, rest) = line.split_at_checked(4)?;
    let is_tag = tag.starts_with(|letter: char| letter.is_ascii_uppercase())
        && tag.trim_end().bytes().all(|letter| letter.is_ascii_uppercase() || letter.is_ascii_digit());
    Some((tag.trim_end(), rest.strip_prefix('-').filter(|_| is_tag)?.trim()))
}

pub(super) fn read(source: impl BufRead, path: &Path, emit: Emit) -> Result<(), Error> {
    let (mut lines, mut fields, mut start, mut size) = (Lines::new(source, path), Fields::new(), 0, 0);
    let mut finish = |fields: &Fields, start| match fields.is_empty() {
        true => Ok(()),
        false => emit(Entry::Record(record(fields, start).map_err(|fault| fault.at(path, start))?)),
    };
    while let Some((number, line)) = lines.next_line()? {
        let line = line.trim_start_matches('\u{feff}');
        size += line.len() + size_of::<(String, String)>();
        match (tag_of(line), fields.last_mut()) {
            _ if size > LARGEST_RECORD => return Err(RecordFault::TooLarge.at(path, start.max(1))),
            (Some(("PMID", pmid)), _) => {
                finish(&fields, start)?;
                (fields, start, size) = (vec![("PMID".into(), pmid.into())], number, 0);
            }
            _ if line.trim().is_empty() => {}
            (None, None) => {}
            (Some(_), None) => return Err(RecordFault::NoPmid.at(path, number)),
            (Some((tag, value)), Some(_)) => fields.push((tag.into(), value.into())),
            (None, Some((_, value))) if line.starts_with([' ', '\t']) => value.extend([" ", line.trim()]),
            (None, Some(_)) => return Err(RecordFault::NotTagged.at(path, number)),
        }
    }
    finish(&fields, start)
}

fn record(fields: &Fields, line: u64) -> Result<Record, RecordFault> {
    let (mut draft, mut book_title) = (Draft::at(line), "");
    for (place, (tag, value)) in fields.iter().enumerate() {
        let is_foreign = || {
            fields
                .get(place + 1)
                .is_some_and(|(tag, language)| tag == "OABL" && !language.eq_ignore_ascii_case("eng"))
        };
        match tag.as_str() {
            "PMID" if value.is_empty() => return Err(RecordFault::NoPmid),
            "TI" if draft.has_title() => return Err(RecordFault::SecondTitle),
            "PMID" => draft.add(Field::Pmid, value)?,
            "TI" => draft.add(Field::Title, value)?,
            "BTI" => book_title = value,
            "OAB" if is_foreign() => {}
            "AB" | "OAB" => {
                sections(value).into_iter().try_for_each(|section| draft.add(Field::Abstract, section))?
            }
            "DP" => draft.add(Field::Year, value)?,
            "JT" => draft.add(Field::Annotation(Annotation::Journal), value)?,
            "MH" => draft.add(Field::Annotation(Annotation::Heading), value)?,
            "OT" => draft.add(Field::Annotation(Annotation::Keyword), value.trim_start_matches('*'))?,
            "PT" => draft.add(Field::Annotation(Annotation::PublicationType), value)?,
            // A registry number, and the name in brackets.
            "RN" => {
                let name = value.split_once(" (").and_then(|(_, name)| name.strip_suffix(')'));
                draft.add(Field::Annotation(Annotation::Chemical), name.unwrap_or_default())?;
            }
            _ => {}
        }
    }
    if !draft.has_title() {
        draft.add(Field::Title, book_title)?;
    }
    Ok(draft.finish())
}

/// Where the label begins that ends some text, if one does. It is in capitals, and opens a sentence or is too long
/// for an abbreviation.
fn label_start(text: &str) -> Option<usize> {
    const LONGEST: usize = 100;
    let in_label = |letter: &(usize, char)| letter.1.is_uppercase() || " ,/&-'()".contains(letter.1);
    let capitals = text.char_indices().rev().take(LONGEST).take_while(in_label).last()?.0;
    let is_start = |&start: &usize| {
        (start == 0 || text[..start].ends_with(' ')) && text[start..].starts_with(char::is_uppercase)
    };
    let start = text[capitals..].char_indices().map(|(offset, _)| capitals + offset).find(is_start)?;
    let (before, words) = (text[..start].trim_end(), text[start..].split(|mark: char| !mark.is_uppercase()));
    let opens_sentence =
        before.is_empty() || before.trim_end_matches([')', ']', '"', '\'']).ends_with(['.', '?', '!']);
    (words.map(str::len).max()? >= if opens_sentence { 3 } else { 6 }).then_some(start)
}

/// This format runs an abstract's sections together, each after its label.
fn sections(text: &str) -> Vec<&str> {
    let labels =
        text.match_indices(": ").filter_map(|(colon, _)| Some((label_start(&text[..colon])?, colon + 2)));
    let labels = Vec::from_iter(labels);
    // One label alone, in the middle, is an abbreviation.
    if matches!(labels[..], [(1.., _)]) {
        return vec![text];
    }
    let starts = [0].into_iter().chain(labels.iter().map(|label| label.1));
    let ends = labels.iter().map(|label| label.0).chain([text.len()]);
    starts
        .zip(ends)
        .map(|(start, end)| text[start..end].trim())
        .filter(|section| !section.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::sections;

    #[test]
    fn labels_part_sections_and_abbreviations_do_not() {
        for (text, expected) in [
            (
                "AIM: To test. MATERIALS AND METHODS: Rats (n = 3). RESULT(S): None.",
                &["To test.", "Rats (n = 3).", "None."][..],
            ),
            (
                "SETTING: A ward PATIENTS: Ten (95% CI: 1 to 2; HIV: 3).",
                &["A ward", "Ten (95% CI: 1 to 2; HIV: 3)."],
            ),
            ("Two viruses were seen. HIV: rarely.", &["Two viruses were seen. HIV: rarely."]),
        ] {
            assert_eq!(sections(text), expected);
        }
    }
}
