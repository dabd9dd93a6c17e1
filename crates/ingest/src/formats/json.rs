//! JSON Lines, a record a line, as `medphrase documents` prints them.

use std::borrow::Cow;
use std::io::BufRead;
use std::path::Path;

use medphrase_io::Lines;
use serde_json::{Map, Value};

use super::draft::{Draft, whole_number};
use super::field::Field;
use super::unread::UnreadColumns;
use crate::error::{Error, RecordFault};
use crate::record::{Emit, Entry, Record};
use crate::remark::Remark;

/// The error for an object without text shows this many of its keys.
const MOST_KEYS_SHOWN: usize = 20;

type Object = Map<String, Value>;

pub(super) fn read(source: impl BufRead, path: &Path, emit: Emit) -> Result<(), Error> {
    let mut lines = Lines::new(source, path);
    let mut unread = UnreadColumns::default();
    let mut has_bare_ids = false;
    while let Some((number, line)) = lines.next_line()? {
        let line = line.trim_start_matches('\u{feff}');
        if line.trim().is_empty() {
            continue;
        }
        let object: Object = serde_json::from_str(line).map_err(|cause| {
            RecordFault::NotJson {
                column: cause.column(),
            }
            .at(path, number)
        })?;
        let record = record(number, &object).map_err(|fault| fault.at(path, number))?;
        let others = unread_texts(&object);
        unread.look_at(
            &record.title,
            others.iter().map(|(name, text)| (name.as_ref(), *text)),
        );
        has_bare_ids = has_bare_ids || numeric_id(&object).is_some() && !vouches_for_pmid(&object);
        let id = object
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case("id"));
        if let Some((_, id @ (Value::String(_) | Value::Number(_)))) =
            id.filter(|_| record.version == 0)
        {
            emit(Entry::Name(
                id.as_str().map_or_else(|| id.to_string(), String::from),
            ))?;
        }
        emit(Entry::Record(record))?;
    }
    let remarks = unread
        .remarks()
        .chain(has_bare_ids.then_some(Remark::IdsTakenForPmids));
    remarks
        .into_iter()
        .try_for_each(|remark| emit(Entry::Remark(remark)))
}

/// The texts under keys that are not read. One in an inner object is named as `metadata.abstract`.
fn unread_texts(object: &Object) -> Vec<(Cow<'_, str>, &str)> {
    let mut texts = Vec::new();
    for (name, value) in object
        .iter()
        .filter(|(name, _)| Field::named(name).is_none())
    {
        texts.extend(first_text(value).map(|text| (name.into(), text)));
        for (inner_name, inner) in value.as_object().into_iter().flatten() {
            texts.extend(
                first_text(inner).map(|text| (format!("{name}.{inner_name}").into(), text)),
            );
        }
    }
    texts
}

fn first_text(value: &Value) -> Option<&str> {
    value.as_str().or_else(|| value.get(0)?.as_str())
}

fn numeric_id(object: &Object) -> Option<u64> {
    let (_, id) = object
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case("id"))?;
    id.as_u64().or_else(|| whole_number(id.as_str()?))
}

/// Whether an object names a PMID, or a version of one, as our own records do.
fn vouches_for_pmid(object: &Object) -> bool {
    object
        .keys()
        .any(|name| matches!(Field::named(name), Some(Field::Pmid | Field::Version)))
}

fn record(number: u64, object: &Object) -> Result<Record, RecordFault> {
    let fields = || {
        object
            .iter()
            .filter_map(|(name, value)| Some((name, Field::named(name)?, value)))
    };
    if !fields().any(|(_, field, _)| field.is_text()) {
        return Err(RecordFault::NoText(
            object.keys().take(MOST_KEYS_SHOWN).cloned().collect(),
        ));
    }
    let mut draft = Draft::at(number);
    if let Some(id) = numeric_id(object) {
        draft.add(Field::Pmid, &id.to_string())?;
    }
    for (name, field, value) in fields() {
        for item in value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice)
        {
            match item {
                Value::Null => {}
                Value::Number(number) => draft.add(field, &number.to_string())?,
                Value::String(text) if value.is_array() => draft.add(field, text)?,
                Value::String(text) if field == Field::Abstract => text
                    .lines()
                    .try_for_each(|section| draft.add(field, section))?,
                Value::String(text) => draft.add_items(field, text)?,
                // Other programs give a date or a journal as an object. Only text and PMIDs must not be lost.
                _ if !field.is_text() && field != Field::Pmid => {}
                _ => return Err(RecordFault::NotText(name.clone())),
            }
        }
    }
    Ok(draft.finish())
}
