//! `/api/export`: what `medphrase export` writes, as a download. It is posted, since it may mint ids.

use std::num::NonZeroUsize;

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, HeaderName};
use axum::response::IntoResponse;
use medphrase_exports::{Export, Format};
use medphrase_results::Filter;
use serde::Deserialize;

use crate::refusal::{Refusal, Result};
use crate::session::Visit;

/// A download is held in memory, by the server and by the browser. The command has no such limit.
const MOST_SHEET_ROWS: usize = 20_000;
/// It holds the file's name, its counts and the export's remarks, encoded as a query string is.
const SUMMARY_HEADER: HeaderName = HeaderName::from_static("x-medphrase-export");

#[derive(Deserialize)]
pub(super) struct Wanted {
    format: Format,
    top: Option<NonZeroUsize>,
    #[serde(default)]
    first_id: String,
    #[serde(default)]
    disputes: bool,
}

fn file_name(format: Format) -> String {
    match format {
        Format::Robot => "template.tsv".into(),
        Format::Lexicon => "terms.txt".into(),
        Format::Sssom => "mappings.sssom.tsv".into(),
        _ if format.is_sheet() => format!("sheet.{}", format.name()),
        _ => format!("terms.{}", format.name()),
    }
}

pub(super) fn download(
    visit: &Visit,
    filter: Filter,
    wanted: Wanted,
) -> Result<impl IntoResponse + use<>> {
    if wanted.format.is_sheet() && wanted.top.is_none_or(|top| top.get() > MOST_SHEET_ROWS) {
        return Err(Refusal::Malformed(format!(
            "a sheet from the page has at most {MOST_SHEET_ROWS} rows; `medphrase export` writes longer ones"
        )));
    }
    let first_id =
        Some(wanted.first_id.trim()).filter(|id| !id.is_empty() && wanted.format.mints_ids());
    let first_id = first_id.map(str::parse).transpose();
    let folder = tempfile::tempdir().map_err(Refusal::Download)?;
    let name = file_name(wanted.format);
    let path = folder.path().join(&name);

    let mut export = Export::new(wanted.format, path.clone());
    export.first_id =
        first_id.map_err(|fault| Refusal::Malformed(format!("the first id: {fault}")))?;
    export.filter = filter;
    export.top = wanted.top;
    export.reviewer = Some(visit.reviewer.clone());
    export.disputes = wanted.disputes;
    let mut summary = form_urlencoded::Serializer::new(String::new());
    for written in visit.session.desk.export(&export)? {
        summary.append_pair("name", &name);
        summary.append_pair("rows", &written.rows.to_string());
        summary.append_pair("synonyms", &written.synonyms.to_string());
        for remark in &written.remarks {
            summary.append_pair("remark", &remark.replace(&*path.to_string_lossy(), &name));
        }
    }
    let headers = [
        (CONTENT_TYPE, "application/octet-stream".to_owned()),
        (
            CONTENT_DISPOSITION,
            format!("attachment; filename=\"{name}\""),
        ),
        (SUMMARY_HEADER, summary.finish()),
    ];
    Ok((headers, std::fs::read(&path).map_err(Refusal::Download)?))
}
