//! The report's sections on what a run read and under which settings, so that a reader can tell what was done.

use std::path::Path;

use bytesize::ByteSize;
use maud::{Markup, html};
use medphrase_work::{InputFile, Snapshot, Stage, counted, thousands};
use serde_json::{Value, json};

/// More files of one kind than this are summed up in a line, and listed under it on demand.
const FILES_SHOWN: usize = 5;

pub(crate) fn files(snapshot: &Snapshot) -> Markup {
    let summary = |stage| {
        let record = snapshot.stages.get(&stage);
        html! { @if let Some(record) = record { p { (record.product.summary) "." } } }
    };
    let skipped = html! {
        ul.files { @for skipped in &snapshot.skipped { li.warning { "Skipped: " (skipped.reason) } } }
    };
    let beside = [&snapshot.semantic_types[..], &snapshot.relations].concat();
    html! {
        h2 { "What was read" }
        h3 { "Records" }
        (summary(Stage::Ingest))
        (file_list(&snapshot.inputs))
        @if snapshot.skipped.len() > FILES_SHOWN {
            details { summary.warning { (counted(snapshot.skipped.len() as u64, "file")) " skipped" } (skipped) }
        } @else if !snapshot.skipped.is_empty() {
            (skipped)
        }
        h3 { "Known terms" }
        (summary(Stage::Lexicon))
        (file_list(&snapshot.lexicons))
        (file_list(&beside))
        h3 { "Excluded terms" }
        @if snapshot.exclusions.is_empty() { p { "None." } }
        (file_list(&snapshot.exclusions))
        h3 { "Decisions" }
        p { "The run learned from " (counted(snapshot.judged.count as u64, "judged phrase")) "." }
    }
}

/// The deepest folder that holds all of some files.
fn common_folder(files: &[InputFile]) -> &Path {
    let folders = files
        .iter()
        .take(1)
        .flat_map(|file| file.path.ancestors().skip(1));
    let mut common =
        folders.filter(|folder| files.iter().all(|file| file.path.starts_with(folder)));
    common.next().unwrap_or(Path::new(""))
}

fn file_list(files: &[InputFile]) -> Markup {
    let Some((first, last)) = files.first().zip(files.last()) else {
        return html! {};
    };
    let is_folded = files.len() > FILES_SHOWN;
    let folder = if is_folded {
        common_folder(files)
    } else {
        Path::new("")
    };
    let name = |file: &InputFile| {
        let name = file.path.strip_prefix(folder).unwrap_or(&file.path);
        name.display().to_string()
    };
    let size = |bytes| ByteSize(bytes).display().si().to_string();
    let list = html! {
        ul.files { @for file in files { li { code { (name(file)) } " " small { (size(file.stamp.bytes)) } } } }
    };
    html! {
        @if is_folded {
            details {
                summary {
                    (counted(files.len() as u64, "file")) " (" (size(files.iter().map(|file| file.stamp.bytes).sum())) ") in "
                    code { (folder.display()) } ", from " code { (name(first)) } " to " code { (name(last)) }
                }
                (list)
            }
        } @else {
            (list)
        }
    }
}

pub(crate) fn settings(snapshot: &Snapshot) -> Markup {
    let settings = &snapshot.settings;
    let scope = settings.scope;
    let years = match (scope.from_year, scope.to_year) {
        (None, None) => "all".into(),
        (Some(from), None) => format!("from {from}"),
        (None, Some(to)) => format!("up to {to}"),
        (Some(from), Some(to)) => format!("{from} to {to}"),
    };
    let fate = |is_left_out| if is_left_out { "left out" } else { "kept" }.to_owned();
    let link_rows = match settings.link_rows {
        u64::MAX => "all".into(),
        rows => thousands(rows),
    };
    let stop_words = settings
        .stopwords
        .as_ref()
        .map(|path| path.display().to_string());
    let or_built_in = |own: Option<String>| own.unwrap_or_else(|| "built in".into());
    let chief = [
        ("Profile", settings.profile.name().to_owned()),
        ("Years", years),
        ("Retracted papers", fate(scope.skip_retracted)),
        ("Duplicate records", fate(scope.drop_duplicates)),
        ("Fewest occurrences", thousands(settings.min_count)),
        (
            "Words in a phrase",
            format!("{} to {}", settings.min_words, settings.max_words),
        ),
        ("Stop words", or_built_in(stop_words)),
        ("Tagger", or_built_in(settings.tagger_command.clone())),
        ("Ranker", plain(&json!(settings.ranker))),
        ("Most rows to link", link_rows),
        ("Seed", settings.seed.to_string()),
    ]
    .map(|(name, value)| (name.to_owned(), value));
    let mut all = Vec::new();
    flatten(
        "",
        &serde_json::to_value(settings).unwrap_or_default(),
        &mut all,
    );
    // The files have a section of their own, and may be thousands.
    all.retain(|(name, _)| !["inputs", "lexicon", "exclude"].contains(&name.as_str()));
    html! {
        h2 { "Settings" }
        (pairs(&chief))
        details { summary { "All settings, as run.json has them" } (pairs(&all)) }
    }
}

fn pairs(rows: &[(String, String)]) -> Markup {
    html! {
        table.pairs { @for (name, value) in rows { tr { th scope="row" { (name) } td { (value) } } } }
    }
}

/// Adds each value within a JSON value to `rows`, under a name such as `scope.from_year`.
fn flatten(name: &str, value: &Value, rows: &mut Vec<(String, String)>) {
    match value.as_object() {
        Some(fields) => fields.iter().for_each(|(field, value)| {
            flatten(
                format!("{name}.{field}").trim_start_matches('.'),
                value,
                rows,
            )
        }),
        None => rows.push((name.into(), plain(value))),
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if !items.is_empty() => {
            Vec::from_iter(items.iter().map(plain)).join(", ")
        }
        Value::Null | Value::Array(_) => "not set".into(),
        other => other.to_string(),
    }
}
