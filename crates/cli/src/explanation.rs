//! Prints the pipeline's [`Explanation`] of a phrase as text, for `explain` without `--json`.

use std::io::{self, Write};

use medphrase_pipeline::{
    Concept, Explanation, Proposal, Relation, Scoring, ScoringModel, thousands,
};
use medphrase_text::printable;
use serde_json::Value;

use crate::print::{Align, table};

/// With more features than this, their table is shown only with `--all`.
const MOST_FEATURES_BY_DEFAULT: usize = 80;

/// A value for display, with a number rounded to three decimals.
fn display_value(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(truth) => if *truth { "yes" } else { "no" }.into(),
        number => {
            let rounded = (number.as_f64().unwrap_or_default() * 1000.0).round() / 1000.0;
            // Adding zero turns -0 into 0.
            (rounded + 0.0).to_string()
        }
    }
}

pub(crate) fn write(
    explanation: &Explanation,
    shows_all: bool,
    output: &mut impl Write,
) -> io::Result<()> {
    writeln!(output, "{}", explanation.phrase)?;
    if let Some(asked) = &explanation.asked_as {
        writeln!(
            output,
            "  This is another spelling of `{asked}`, which you asked for."
        )?;
    }
    match (&explanation.reason, explanation.candidate) {
        (Some(reason), true) => writeln!(output, "  Not in the list: {reason}.")?,
        (Some(reason), false) if explanation.known => {
            writeln!(output, "  A known term, but not a candidate: {reason}.")?
        }
        (Some(reason), false) if explanation.awaits_ranking => {
            writeln!(output, "  Not ranked yet: {reason}.")?
        }
        (Some(reason), false) => writeln!(output, "  Not a candidate: {reason}.")?,
        (None, _) => {}
    }
    if let Some((occurrences, documents)) = explanation.occurrences.zip(explanation.documents) {
        writeln!(
            output,
            "  Occurrences: {}. Documents: {}.",
            thousands(occurrences as u64),
            thousands(documents as u64)
        )?;
    }
    if let Some([first, last]) = explanation.years {
        writeln!(output, "  Years: {first} to {last}.")?;
    }
    if !explanation.variants.is_empty() {
        writeln!(
            output,
            "  Also written: {}.",
            explanation.variants.join("; ")
        )?;
    }
    if let Some(abbreviation) = &explanation.abbreviation {
        writeln!(output, "  Abbreviation: {abbreviation}.")?;
    }
    if let Some(proposal) = &explanation.proposal {
        write_proposal(proposal, output)?;
    }
    match &explanation.scoring {
        Some(scoring) => write_scoring(scoring, shows_all, output),
        None => {
            let mut statistics = explanation
                .statistics
                .iter()
                .zip(medphrase_results::STATISTICS);
            statistics.try_for_each(|((name, value), meaning)| {
                writeln!(output, "  {name:4} {:8}  {meaning}", display_value(value))
            })
        }
    }
}

/// A concept's label, with its id unless that is the label again.
fn named(concept: &Concept) -> String {
    let Concept { id, label, .. } = concept;
    let name = if id == label {
        label.clone()
    } else {
        format!("{label} ({id})")
    };
    printable(&name).into()
}

fn write_proposal(proposal: &Proposal, output: &mut impl Write) -> io::Result<()> {
    if !proposal.other_names.is_empty() {
        writeln!(
            output,
            "  The same thing as: {}.",
            proposal.other_names.join("; ")
        )?;
    }
    if !proposal.elsewhere.is_empty() {
        writeln!(
            output,
            "  Elsewhere: {}.",
            printable(&proposal.elsewhere.join("; "))
        )?;
    }
    if let Some(kind) = &proposal.semantic_type {
        writeln!(output, "  Type: {}.", named(kind))?;
    }
    for (place, link) in proposal.links.iter().enumerate() {
        let relation = match link.relation {
            Relation::Narrower => "a new concept under",
            Relation::Variant => "a variant of",
            _ => "a synonym of",
        };
        let opening = if place == 0 {
            "\n  Proposed as"
        } else {
            "  Or else"
        };
        let concept = named(&link.concept);
        writeln!(
            output,
            "{opening} {relation} {concept}, with a confidence of {:.2}",
            link.confidence
        )?;
        for reason in &link.reasons {
            writeln!(output, "    - {}", printable(reason))?;
        }
    }
    writeln!(output)
}

fn write_scoring(scoring: &Scoring, shows_all: bool, output: &mut impl Write) -> io::Result<()> {
    let rank = scoring
        .rank
        .map(|rank| format!("Rank {}. ", thousands(rank)))
        .unwrap_or_default();
    writeln!(
        output,
        "  {rank}It outranks {:.2}% of the known terms.",
        100.0 * scoring.score
    )?;
    let model = match scoring.model {
        ScoringModel::Cheap => {
            "It is not shortlisted: the cheap model scored it, on its counts, its tags, and its first and last word.\n  \
             --no-shortlist has a run weigh all the evidence on every phrase."
        }
        _ => "The full model scored it, on all the evidence.",
    };
    writeln!(output, "  {model}")?;
    for (heading, reasons) in [
        ("Raised by", &scoring.raised),
        ("Lowered by", &scoring.lowered),
    ] {
        writeln!(
            output,
            "\n  {heading}{}",
            if reasons.is_empty() { " nothing" } else { "" }
        )?;
        reasons.iter().try_for_each(|reason| {
            writeln!(output, "    {:+.2}  {}", reason.weight, reason.finding)
        })?;
    }
    if shows_all || scoring.features.len() <= MOST_FEATURES_BY_DEFAULT {
        write_features(scoring, output)?;
    } else {
        writeln!(
            output,
            "\n  --all shows all {} features, with their bins and weights.",
            scoring.features.len()
        )?;
    }
    for sentence in &scoring.sentences {
        let text = &sentence.text;
        let span = &sentence.span;
        writeln!(
            output,
            "\n  {}: {}[{}]{}",
            sentence.id,
            &text[..span.start],
            &text[span.clone()],
            &text[span.end..]
        )?;
    }
    Ok(())
}

fn write_features(scoring: &Scoring, output: &mut impl Write) -> io::Result<()> {
    let Scoring {
        fold, margin, bias, ..
    } = scoring;
    writeln!(
        output,
        "\n  Its margin in fold {fold} is {margin:.3}: {bias:.3} plus these weights.\n  \
         The values are the model's inputs. Many are smoothed, blurred or sampled, so do not quote them as counts.\n"
    )?;
    let mut rows = vec![
        ["  feature", "value", "bin", "weight", "meaning"]
            .map(String::from)
            .to_vec(),
    ];
    for evidence in &scoring.features {
        let name = format!("  {}", evidence.name);
        let weight = format!("{:+.3}", evidence.weight);
        rows.push(vec![
            name,
            display_value(&evidence.value),
            evidence.range.clone(),
            weight,
            evidence.meaning.clone(),
        ]);
    }
    table(
        &rows,
        &[
            Align::Left,
            Align::Right,
            Align::Left,
            Align::Right,
            Align::Left,
        ],
        output,
    )
}
