//! Turns a phrase's evidence into the cells of one row, which `sheet` writes as a workbook, CSV or TSV.

use medphrase_results::{Dossier, Entry, Neighbour, Reason, Sentence};
use serde::Serialize;

/// Each column's name, and its width in a workbook.
pub(super) const COLUMNS: [(&str, u8); 31] = [
    ("rank", 7),
    ("phrase", 36),
    ("decision", 14),
    ("synonym_of", 20),
    ("note", 20),
    ("score", 8),
    ("occurrences", 13),
    ("documents", 12),
    ("nearest_known", 44),
    ("respells_known", 16),
    ("example", 90),
    ("link", 42),
    ("more_examples", 60),
    ("variants", 30),
    ("abbreviation", 14),
    ("years", 30),
    ("headings", 44),
    ("longer", 44),
    ("shorter", 36),
    ("raised_by", 60),
    ("lowered_by", 60),
    ("relation", 11),
    ("concept", 18),
    ("concept_label", 36),
    ("confidence", 12),
    ("type", 24),
    ("why", 60),
    ("label", 30),
    ("parents", 30),
    ("reviewer", 14),
    ("disputed_votes", 60),
];
/// How many of them a sheet of the first release has.
pub(super) const RELEASED_COLUMNS: usize = 21;
/// The positions in [`COLUMNS`] that a workbook treats specially.
pub(super) const PHRASE_COLUMN: u16 = 1;
pub(super) const DECISION_COLUMN: u16 = 2;
pub(super) const NOTE_COLUMN: u16 = 4;
pub(super) const LABEL_COLUMN: u16 = 27;
pub(super) const PARENTS_COLUMN: u16 = 28;
/// How many reasons are shown for a high score, and how many against.
const REASONS_SHOWN: usize = 3;
/// How many letters of a sentence are shown on each side of the phrase.
const CONTEXT: usize = 160;

pub(super) enum Cell {
    Number(f64),
    Text(String),
    Link(String),
}

const BLANK: Cell = Cell::Text(String::new());

fn joined(parts: impl IntoIterator<Item = String>) -> Cell {
    Cell::Text(Vec::from_iter(parts).join(" | "))
}

/// A sentence with its phrase in double brackets, as in `died of [[septic shock]] within`, cut short at both ends.
fn marked(Sentence { text, span, .. }: &Sentence) -> String {
    let before = &text[..span.start];
    let after = &text[span.end..];
    let before = before
        .char_indices()
        .nth_back(CONTEXT)
        .map_or(before.into(), |(cut, _)| format!("...{}", &before[cut..]));
    let after = after
        .char_indices()
        .nth(CONTEXT)
        .map_or(after.into(), |(cut, _)| format!("{}...", &after[..cut]));
    format!("{before}[[{}]]{after}", &text[span.clone()])
}

/// The likeliest link of a row's proposal, as every kind of sheet shows it. A row that was not linked has empty fields.
#[derive(Default, Serialize)]
pub(super) struct ShownProposal<'a> {
    relation: &'a str,
    concept: &'a str,
    concept_label: &'a str,
    confidence: Option<f64>,
    #[serde(rename = "type")]
    type_label: &'a str,
    why: String,
}

impl<'a> ShownProposal<'a> {
    pub fn of(entry: &'a Entry) -> Self {
        let Some(proposal) = &entry.proposal else {
            return Self::default();
        };
        let type_label = proposal
            .semantic_type
            .as_ref()
            .map_or("", |kind| &kind.label);
        let Some(link) = proposal.links.first() else {
            return Self {
                type_label,
                ..Self::default()
            };
        };
        Self {
            relation: link.relation.name(),
            concept: &link.concept.id,
            concept_label: &link.concept.label,
            confidence: Some((link.confidence * 1000.0).round() / 1000.0),
            type_label,
            why: link.reasons.join(" | "),
        }
    }
}

/// The cells of a row, in the order of [`COLUMNS`].
pub(super) fn cells(dossier: &Dossier, disputed_votes: &str) -> [Cell; COLUMNS.len()] {
    let Dossier {
        entry, sentences, ..
    } = dossier;
    let neighbours = |neighbours: &[Neighbour]| {
        joined(neighbours.iter().map(|near| {
            format!(
                "{} ({}{})",
                near.phrase,
                near.occurrences,
                if near.known { ", known" } else { "" }
            )
        }))
    };
    let reasons = |reasons: &[Reason]| {
        joined(
            reasons
                .iter()
                .take(REASONS_SHOWN)
                .map(|reason| reason.finding.clone()),
        )
    };
    let proposal = ShownProposal::of(entry);
    [
        Cell::Number(entry.rank.unwrap_or_default().into()),
        Cell::Text(entry.phrase.clone()),
        // The reviewer fills in the decision, the synonym and the note.
        BLANK,
        BLANK,
        BLANK,
        Cell::Number(entry.score),
        Cell::Number(entry.occurrences as f64),
        Cell::Number(entry.documents as f64),
        joined(dossier.nearest.iter().map(|known| match known.id.as_str() {
            "" => known.term.clone(),
            id => format!(
                "{} ({})",
                known.term,
                format!("{} {id}", known.source).trim()
            ),
        })),
        joined(entry.respells_known.then(|| "yes".into())),
        joined(sentences.first().map(marked)),
        sentences
            .first()
            .and_then(|first| first.link.clone())
            .map_or(BLANK, Cell::Link),
        joined(
            sentences
                .iter()
                .skip(1)
                .map(|sentence| format!("{} [{}]", marked(sentence), sentence.id)),
        ),
        joined(entry.variants.clone()),
        joined(entry.abbreviation.clone()),
        joined(
            dossier
                .years
                .iter()
                .map(|(year, count)| format!("{year} ({count})"))
                .chain((dossier.undated > 0).then(|| format!("no year ({})", dossier.undated))),
        ),
        joined(dossier.headings.iter().map(|heading| heading.name.clone())),
        neighbours(&dossier.longer),
        neighbours(&dossier.shorter),
        reasons(&dossier.raised),
        reasons(&dossier.lowered),
        Cell::Text(proposal.relation.into()),
        Cell::Text(proposal.concept.into()),
        Cell::Text(proposal.concept_label.into()),
        proposal.confidence.map_or(BLANK, Cell::Number),
        Cell::Text(proposal.type_label.into()),
        Cell::Text(proposal.why),
        // The reviewer may fill in a label, parents and their own name.
        BLANK,
        BLANK,
        BLANK,
        Cell::Text(disputed_votes.into()),
    ]
}
