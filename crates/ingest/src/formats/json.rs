//! JSON Lines, a record a line, as `medphrase documents` prints them.

use std::io::BufRead;
use std::path::Path;

use medphrase_text::Lines;
use serde_json::{Map, Value};

use super::Emit;
use super::fields::{Draft, Field, whole_number};
use crate::record::{Entry, Record};
use crate::{Error, RecordFault};

pub(super) fn read(source: impl BufRead, path: &Path, emit: Emit) -> Result<(), Error> {
    let mut lines = Lines::new(source, path);
    while let Some((number, line)) = lines.next_line()? {
        let line = line.trim_start_matches('\u{feff}');
        if !line.trim().is_empty() {
            emit(Entry::Record(record(number, line).map_err(|fault| fault.at(path, number))?))?;
        }
    }
    Ok(())
}

fn record(number: u64, line: &str) -> Result<Record, RecordFault> {
    let object: Map<String, Value> =
        serde_json::from_str(line).map_err(|cause| RecordFault::NotJson { column: cause.column() })?;
    let fields = || object.iter().filter_map(|(name, value)| Some((name, Field::named(name)?, value)));
    if !fields().any(|(_, field, _)| field.is_text()) {
        return Err(RecordFault::NoText(object.keys().take(20).cloned().collect()));
    }
    let mut draft = Draft::at(number);
    if let Some((_, id)) = object.iter().find(|(name, _)| name.eq_ignore_ascii_case("id"))
        && let Some(pmid) = id.as_u64().or_else(|| whole_number(id.as_str()?))
    {
        draft.add(Field::Pmid, &pmid.to_string())?;
    }
    for (name, field, value) in fields() {
        for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            match item {
                Value::Null => {}
                Value::Number(number) => draft.add(field, &number.to_string())?,
                Value::String(text) if value.is_array() => draft.add(field, text)?,
                Value::String(text) if field == Field::Abstract => {
                    text.lines().try_for_each(|section| draft.add(field, section))?
                }
                Value::String(text) => field.items(text).try_for_each(|item| draft.add(field, item))?,
                _ => return Err(RecordFault::NotText(name.clone())),
            }
        }
    }
    Ok(draft.finish())
}
