//! The accepted phrases, as a lexicon or as a request for terms.

use std::collections::HashMap;
use std::io::Write;
use std::str::FromStr;

use medphrase_decisions::Verdict;
use medphrase_pipeline::{Dossier, Filter, List};
use medphrase_store::IoContext;
use medphrase_text::inert_cell;

use super::{Export, Format};
use crate::desk::View;
use crate::error::Result;

const TEMPLATE: [[&str; 6]; 2] = [
    ["ID", "Label", "Synonyms", "Abbreviation", "PMIDs", "Parent"],
    [
        "ID",
        "LABEL",
        "A oboInOwl:hasExactSynonym SPLIT=|",
        "A oboInOwl:hasRelatedSynonym",
        "A oboInOwl:hasDbXref SPLIT=|",
        "SC %",
    ],
];

/// An identifier to count up from, such as `MONDO:0700001`. The default is `TEMP:0000001`.
#[derive(Clone, Debug)]
pub struct FirstId {
    prefix: String,
    number: u64,
    digits: usize,
}

impl Default for FirstId {
    fn default() -> Self {
        Self { prefix: "TEMP:".into(), number: 1, digits: 7 }
    }
}

impl FromStr for FirstId {
    type Err = &'static str;

    fn from_str(id: &str) -> Result<Self, Self::Err> {
        let prefix = id.trim_end_matches(|letter: char| letter.is_ascii_digit());
        match &id[prefix.len()..] {
            digits
                if digits.len() < 18
                    && prefix.starts_with(char::is_alphabetic)
                    && !prefix.contains(char::is_whitespace) =>
            {
                digits.parse().ok()
            }
            _ => None,
        }
        .map(|number| Self { prefix: prefix.into(), number, digits: id.len() - prefix.len() })
        .ok_or("it must be a prefix and a number, such as MONDO:0700001")
    }
}

/// The accepted phrases that pass a filter, oldest first, so that a later export gives them the same identifiers.
pub(super) fn select<'a>(view: &'a View, filter: &Filter) -> Result<Vec<&'a str>> {
    let mut accepted =
        Vec::from_iter(view.standing.iter().filter(|(_, decision)| decision.verdict == Verdict::Accept));
    if *filter != Filter::default() {
        let passing = view.list.passing(filter)?;
        accepted.retain(|(_, decision)| {
            view.list.row_of(&decision.phrase).is_some_and(|row| passing.binary_search(&row).is_ok())
        });
    }
    accepted.sort_by_cached_key(|(family, _)| view.standing.since(family));
    Ok(accepted.into_iter().map(|(_, decision)| decision.phrase.as_str()).collect())
}

pub(super) fn write(list: &List, phrases: &[&str], export: &Export, file: &mut dyn Write) -> Result<()> {
    let (path, FirstId { prefix, number, digits }) = (&export.output, &export.first_id);
    if export.format == Format::Lexicon {
        return Ok(phrases
            .iter()
            .try_for_each(|phrase| writeln!(file, "{phrase}"))
            .trying_to("write", path)?);
    }
    let rows = Vec::from_iter(phrases.iter().filter_map(|phrase| list.row_of(phrase)));
    let dossiers: HashMap<u32, Dossier> = rows.iter().copied().zip(list.dossiers(&rows)?).collect();
    // ROBOT tells the separator from the file's name.
    let is_csv = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
    let mut table = csv::WriterBuilder::new().delimiter(if is_csv { b',' } else { b'\t' }).from_writer(file);
    TEMPLATE.iter().try_for_each(|row| table.write_record(row)).trying_to("write", path)?;
    for (&phrase, number) in phrases.iter().zip(*number..) {
        let details = list.row_of(phrase).map(|row| details(phrase, &dossiers[&row])).unwrap_or_default();
        let cells = [format!("{prefix}{number:0digits$}"), phrase.into()].into_iter().chain(details);
        table.write_record(cells.map(|cell| inert_cell(&cell))).trying_to("write", path)?;
    }
    Ok(table.flush().trying_to("write", path)?)
}

/// The cells that follow the label.
fn details(label: &str, Dossier { entry, sentences, nearest, .. }: &Dossier) -> [String; 4] {
    let spellings = [&entry.phrase]
        .into_iter()
        .chain(&entry.variants)
        .filter(|spelling| !spelling.eq_ignore_ascii_case(label));
    let mut pmids = Vec::from_iter(
        sentences
            .iter()
            .filter(|sentence| sentence.link.is_some())
            .map(|sentence| format!("PMID:{}", sentence.id)),
    );
    pmids.sort_unstable();
    pmids.dedup();
    let parent = nearest
        .iter()
        .find(|known| known.broader)
        .map(|known| if known.id.contains(':') { &known.id } else { &known.term });
    [
        Vec::from_iter(spellings.cloned()).join("|"),
        entry.abbreviation.clone().unwrap_or_default(),
        pmids.join("|"),
        parent.cloned().unwrap_or_default(),
    ]
}
