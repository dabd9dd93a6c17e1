//! Writes a marked record, as a line of JSON, in PubTator's format, or as text with each phrase joined into one word.

use std::borrow::Cow;

use medphrase_text::BOUNDARY;
use serde::Deserialize;

use crate::marker::{Document, Mark};
use crate::mention::Field;

/// How marked records are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// An object a line, with `id`, `title`, `abstract` and `mentions`.
    #[default]
    Jsonl,
    /// A title, an abstract, and a line for each mention. Its type is the status, and its id the concept.
    Pubtator,
    /// A record a line, with `_` between the words of each mention.
    Text,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Jsonl, Self::Pubtator, Self::Text];

    /// Its name, as `--format` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Jsonl => "jsonl",
            Self::Pubtator => "pubtator",
            Self::Text => "text",
        }
    }

    /// `is_verbatim` says that the text is the user's own, and has no boundary that a reader put there.
    pub(crate) fn write(
        self,
        document: &Document,
        marks: &[Mark],
        is_verbatim: bool,
        output: &mut Vec<u8>,
    ) {
        match self {
            Self::Jsonl => write_json(document, marks, is_verbatim, output),
            Self::Pubtator => write_pubtator(document, marks, output),
            Self::Text => write_text(document, marks, output),
        }
    }
}

#[inline(always)]
fn push(output: &mut Vec<u8>, texts: &[&str]) {
    texts
        .iter()
        .for_each(|text| output.extend_from_slice(text.as_bytes()));
}

fn push_json(output: &mut Vec<u8>, text: &str) {
    // Writing a string to memory cannot fail.
    let _ = serde_json::to_writer(output, text);
}

/// It is put together by hand, since the mentions are most of the work, and each term's part is made only once.
fn write_json(document: &Document, marks: &[Mark], is_verbatim: bool, output: &mut Vec<u8>) {
    output.extend(b"{\"id\":");
    push_json(output, &document.id);
    for (name, field) in [
        (",\"title\":", Field::Title),
        (",\"abstract\":", Field::Abstract),
    ] {
        let text = document.field(field);
        push(output, &[name]);
        match !is_verbatim && text.contains(BOUNDARY) {
            true => push_json(output, &text.replace(BOUNDARY, " ")),
            false => push_json(output, text),
        }
    }
    output.extend(b",\"mentions\":[");
    // The terms lie all over memory. Touching them first lets those cache misses overlap.
    std::hint::black_box(marks.iter().fold(0, |any, mark| any | mark.met.json[0]));
    let mut digits = itoa::Buffer::new();
    for (place, mark) in marks.iter().enumerate() {
        output.extend((place > 0).then_some(b','));
        // Pieces of a fixed length, and single digits, are copied without a call.
        match mark.field {
            Field::Title => output.extend_from_slice(b"{\"field\":\"title\",\"start\":"),
            Field::Abstract => output.extend_from_slice(b"{\"field\":\"abstract\",\"start\":"),
        }
        digits
            .format(mark.code_points.start)
            .bytes()
            .for_each(|digit| output.push(digit));
        output.extend_from_slice(b",\"end\":");
        digits
            .format(mark.code_points.end)
            .bytes()
            .for_each(|digit| output.push(digit));
        output.extend_from_slice(b",\"text\":");
        let text = &document.field(mark.field)[mark.bytes.clone()];
        match text
            .bytes()
            .all(|byte| byte >= b' ' && byte != b'"' && byte != b'\\')
        {
            true => push(output, &["\"", text, "\""]),
            false => push_json(output, text),
        }
        output.extend_from_slice(&mark.met.json);
    }
    output.extend(b"]}\n");
}

/// A text with a space for each code point that could end a line or a cell, so that offsets still hold.
fn on_one_line(text: &str) -> Cow<'_, str> {
    let breaks =
        |letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}' | BOUNDARY);
    if text.contains(breaks) {
        text.replace(breaks, " ").into()
    } else {
        text.into()
    }
}

fn write_pubtator(document: &Document, marks: &[Mark], output: &mut Vec<u8>) {
    let id = document.id.replace(
        |letter: char| letter == '|' || letter.is_whitespace() || letter.is_control(),
        "_",
    );
    for (tag, field) in [("|t|", Field::Title), ("|a|", Field::Abstract)] {
        let mut text = on_one_line(document.field(field));
        // Readers take the first tag that they find in a line, and the format has no escape.
        if text.contains("|t|") || text.contains("|a|") {
            text = text.replace('|', "¦").into();
        }
        push(output, &[&id, tag, &text, "\n"]);
    }
    let abstract_start = document.field(Field::Title).chars().count() + 1;
    let mut digits = [itoa::Buffer::new(); 2];
    for mark in marks {
        let before = if mark.field == Field::Title {
            0
        } else {
            abstract_start
        };
        let [start, end] = &mut digits;
        let start = start.format(before + mark.code_points.start);
        let end = end.format(before + mark.code_points.end);
        let text = on_one_line(&document.field(mark.field)[mark.bytes.clone()]);
        let term = &mark.met.term;
        let concept = on_one_line(term.concept.as_deref().unwrap_or("-"));
        push(
            output,
            &[
                &id,
                "\t",
                start,
                "\t",
                end,
                "\t",
                &text,
                "\t",
                term.status.name(),
                "\t",
                &concept,
                "\n",
            ],
        );
    }
    output.push(b'\n');
}

/// Programs for word vectors split at spaces alone. So a mention's spaces become `_`, and spaces are put around it and
/// around the punctuation at the ends of other words.
fn write_text(document: &Document, marks: &[Mark], output: &mut Vec<u8>) {
    // So the output lines up with a file of labels, as the input does.
    output.resize(output.len() + document.blank_lines_above as usize, b'\n');
    let start = output.len();
    for field in [Field::Title, Field::Abstract] {
        let text = document.field(field);
        let mut written = 0;
        for mark in marks.iter().filter(|mark| mark.field == field) {
            push_apart(output, &text[written..mark.bytes.start]);
            words_in(&text[mark.bytes.clone()]).for_each(|word| push(output, &[word, "_"]));
            output.pop();
            output.push(b' ');
            written = mark.bytes.end;
        }
        push_apart(output, &text[written..]);
    }
    output.truncate(start.max(output.len().saturating_sub(1)));
    output.push(b'\n');
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    let parts = text
        .split(|letter: char| letter.is_whitespace() || letter.is_control() || letter == BOUNDARY);
    parts.filter(|word| !word.is_empty())
}

/// Writes each word with a space after it, and the punctuation at its ends as words of their own.
fn push_apart(output: &mut Vec<u8>, text: &str) {
    let is_mark = |letter: char| {
        letter.is_ascii_punctuation() && !"+-".contains(letter) || "“”‘’".contains(letter)
    };
    for word in words_in(text) {
        let (opening, rest) = word.split_at(word.len() - word.trim_start_matches(is_mark).len());
        let (core, closing) = rest.split_at(rest.trim_end_matches(is_mark).len());
        for part in [opening, core, closing]
            .into_iter()
            .filter(|part| !part.is_empty())
        {
            push(output, &[part, " "]);
        }
    }
}
