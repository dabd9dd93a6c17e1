//! `/api/evidence`: all that the page shows of one phrase.

use std::collections::BTreeMap;

use medphrase_decisions::{Ballot, Role, Status};
use medphrase_typeahead::describe;
use serde_json::{Value, json};

use super::concepts::Typed;
use crate::refusal::Result;
use crate::session::Visit;

/// A judged phrase that the corpus no longer holds has no dossier.
pub(super) fn evidence(visit: &Visit, Typed { text }: Typed) -> Result<Value> {
    let list = &visit.open.list;
    let dossier = list.dossiers(list.row_of(&text).as_slice())?.pop();
    let concepts = list.concepts()?;
    let decisions = visit.open.decisions()?;
    let ballot = decisions.ballot(&text);
    let is_blind = ballot.status() == Status::Pending && ballot.vote_by(&visit.reviewer).is_none();

    let proposals = dossier.iter().flat_map(|dossier| &dossier.entry.proposal);
    let proposed = proposals
        .flat_map(|proposal| &proposal.links)
        .map(|link| &link.concept.id);
    let nearest = dossier
        .iter()
        .flat_map(|dossier| &dossier.nearest)
        .map(|known| &known.id);
    let lines = ballot.judgements().filter(|_| !is_blind);
    let chosen = lines.flat_map(|line| line.parents.iter().chain([&line.concept]));
    let named = proposed
        .chain(nearest)
        .chain(chosen)
        .filter_map(|id| Some((id, describe(&concepts, id)?)));
    Ok(json!({
        "dossier": dossier,
        "decision": ballot.decision(),
        "ballot": shown_ballot(ballot, &visit.reviewer, is_blind),
        "concepts": BTreeMap::from_iter(named),
    }))
}

/// What a reviewer may know of the others' work. Until they have voted, that is only how many votes are lacking.
fn shown_ballot(ballot: &Ballot, reviewer: &str, is_blind: bool) -> Value {
    json!({
        "status": ballot.status(),
        "lacking": ballot.votes_lacking(),
        "votes": if is_blind { Vec::new() } else { ballot.votes() },
        "own": ballot.latest_by(reviewer),
        "settled": ballot.decision().is_some_and(|decision| decision.role == Role::Settlement),
        "latest": ballot.judgements().last().filter(|_| !is_blind).map(|line| line.time),
    })
}
