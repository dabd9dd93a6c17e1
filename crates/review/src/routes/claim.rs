//! `/api/claim`: says which of the rows ahead of a reviewer are still theirs to judge, and claims the first few.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::refusal::{Refusal, Result};
use crate::session::Visit;

const MOST_PHRASES: usize = 1000;

#[derive(Deserialize)]
pub(super) struct RowsAhead {
    /// The rows that the page has, from the selected one down, and then those above it.
    phrases: Vec<String>,
    /// How many of them to claim.
    wanted: usize,
}

#[derive(Serialize)]
#[serde(tag = "state", rename_all = "lowercase")]
enum Availability {
    Free,
    /// The votes that it lacks are likely to come from these others.
    Held {
        by: Vec<String>,
    },
    /// It needs nothing more from this reviewer.
    Done,
}

pub(super) fn claim(visit: &Visit, ahead: RowsAhead) -> Result<Value> {
    if ahead.phrases.len() > MOST_PHRASES {
        return Err(Refusal::Malformed(format!(
            "at most {MOST_PHRASES} rows can be asked about at once"
        )));
    }
    let families = visit
        .open
        .list
        .families_of(ahead.phrases.iter().map(String::as_str));
    let decisions = visit.open.decisions()?;
    let current = decisions.current();
    let mut rows = Vec::new();
    visit.session.claims.renew(&visit.reviewer, |others| {
        let availability = |family: &String| {
            let ballot = current.ballot(family);
            let lacking = current.votes_lacking(family);
            let holders = others.iter().filter(|claim| {
                claim.families.contains(family) && ballot.latest_by(&claim.reviewer).is_none()
            });
            let by = Vec::from_iter(holders.map(|claim| claim.reviewer.clone()));
            if lacking == 0 || ballot.latest_by(&visit.reviewer).is_some() {
                Availability::Done
            } else if by.len() >= lacking {
                Availability::Held { by }
            } else {
                Availability::Free
            }
        };
        rows.extend(families.iter().map(availability));
        let free = families
            .iter()
            .zip(&rows)
            .filter(|(_, row)| matches!(row, Availability::Free));
        free.take(ahead.wanted)
            .map(|(family, _)| family.clone())
            .collect()
    });
    Ok(json!(rows))
}
