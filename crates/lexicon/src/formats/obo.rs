//! OBO: the names and exact synonyms of the terms that are not obsolete.

use std::mem::take;
use std::path::Path;

use super::stanza::Stanza;
use super::{Step, Text};
use crate::{Error, Term};

/// Reads a value up to an unescaped `end`, and returns it with what follows that.
fn unescape(value: &str, end: char) -> (String, Option<&str>) {
    let (mut letters, mut text) = (value.chars(), String::new());
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => text.extend(
                letters.next().map(|escaped| if matches!(escaped, 'n' | 't' | 'W') { ' ' } else { escaped }),
            ),
            // Real names hold a `!` that nobody escaped, but a comment has a space before it.
            letter if letter == end && (end != '!' || text.ends_with(' ')) => {
                return (text, Some(letters.as_str()));
            }
            letter => text.push(letter),
        }
    }
    (text, None)
}

/// A value without its comment, and without modifiers such as `{source="x"}`. Chemical names have braces too.
fn plain_value(value: &str) -> String {
    let text = unescape(value, '!').0;
    let modified = text.trim_end().strip_suffix('}').and_then(|text| text.rsplit_once(" {"));
    modified
        .filter(|(_, modifiers)| modifiers.contains('='))
        .map_or(text.as_str(), |(text, _)| text)
        .trim()
        .into()
}

fn finish(stanza: Option<Stanza>, terms: &mut Vec<Term>) {
    if let Some(stanza) = stanza {
        let source = stanza.id.split_once(':').map_or("", |(prefix, _)| prefix).to_owned();
        terms.extend(stanza.into_terms(&source));
    }
}

pub(super) fn read(mut lines: Text, path: &Path) -> Step {
    let (path, mut open) = (path.to_owned(), None::<Stanza>);
    Box::new(move |terms| {
        let Some((number, line)) = lines.next_line()? else {
            finish(take(&mut open), terms);
            return Ok(false);
        };
        let line = line.trim();
        if line.starts_with('[') {
            finish(std::mem::replace(&mut open, line.starts_with("[Term]").then(Stanza::default)), terms);
        }
        let (Some(stanza), Some((tag, value))) = (&mut open, line.split_once(':')) else { return Ok(true) };
        match (tag.trim_end(), value.trim_start()) {
            ("id", id) => stanza.id = plain_value(id),
            ("name", name) => stanza.add(plain_value(name)),
            (tag @ ("synonym" | "exact_synonym"), value) => {
                match value.strip_prefix('"').map(|rest| unescape(rest, '"')) {
                    Some((text, Some(rest)))
                        if tag == "exact_synonym" || rest.trim_start().starts_with("EXACT") =>
                    {
                        stanza.add(text)
                    }
                    Some((_, Some(_))) => {}
                    _ => {
                        return Err(Error::Line {
                            path: path.clone(),
                            line: number,
                            fault: "the synonym is not within quotation marks",
                        });
                    }
                }
            }
            ("is_obsolete", truth) if plain_value(truth).eq_ignore_ascii_case("true") => open = None,
            _ => {}
        }
        open.as_ref().map_or(Ok(()), |stanza| stanza.check_size(&path, number)).map(|()| true)
    })
}
