//! `/api/concepts` and `/api/headings`: what to offer while the reviewer types.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::refusal::Result;
use crate::session::Visit;

const CONCEPTS_OFFERED: usize = 8;
const HEADINGS_OFFERED: usize = 20;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Typed {
    pub text: String,
}

pub(super) fn concepts(visit: &Visit, Typed { text }: Typed) -> Result<Value> {
    let list = &visit.open.list;
    if list.has_concepts()? {
        return Ok(json!(visit.type_ahead.suggest(&text, CONCEPTS_OFFERED)));
    }
    // A work folder of the first release has only its terms' keys, so nothing but a whole name is found.
    let found = list.concept(&text)?.one();
    Ok(found
        .into_iter()
        .map(|known| json!({"id": known.label, "label": known.label, "is_exact": true}))
        .collect())
}

pub(super) fn headings(visit: &Visit, Typed { text }: Typed) -> Result<Value> {
    Ok(visit
        .open
        .list
        .headings(&text)
        .take(HEADINGS_OFFERED)
        .collect())
}
