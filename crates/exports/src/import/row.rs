//! One row of a returned sheet: its concepts are looked up, and it is compared with what the file of decisions says.

use medphrase_decisions::{Decision, Role, Verdict};
use medphrase_results::{List, Relation};

use super::read::Origin;
use crate::error::Result;
use crate::placing;

pub(super) fn describe(decision: &Decision) -> String {
    match decision.synonym_of.as_str() {
        "" => format!("`{}`", decision.verdict),
        term => format!("`{}` of `{term}`", decision.verdict),
    }
}

/// The decision in one row of a sheet.
pub(super) struct SheetDecision {
    pub place: String,
    pub family: String,
    /// What the reviewer said, with ids for the concepts that they named.
    pub decision: Decision,
    /// The id of the parent that the row proposed, which holds if nobody has chosen one.
    proposed_parent: Option<String>,
    /// Why it may be a slip, or why a synonym has no concept.
    doubt: Option<String>,
    /// The one reviewer that its worksheet names.
    pub signature: Option<String>,
}

impl SheetDecision {
    /// Looks up the concepts of a row. The inner error is for the reviewer.
    pub fn placed(
        list: &List,
        place: &str,
        mut decision: Decision,
        origin: Origin,
    ) -> Result<Result<Self, String>> {
        placing::drop_idle_fields(&mut decision);
        let is_typed = matches!(origin, Origin::Sheet(_));
        let [relation, concept] = match origin {
            Origin::Sheet(proposal) => proposal,
            Origin::DecisionsFile => Default::default(),
        };
        let proposes = |wanted: Relation| relation.eq_ignore_ascii_case(wanted.name());
        let proposes_renaming = proposes(Relation::Synonym) || proposes(Relation::Variant);
        let mut proposed_parent = None;
        let mut doubt = None;
        match decision.verdict {
            Verdict::Undo => return Ok(Err("a sheet cannot undo; use the page".into())),
            Verdict::Accept if is_typed => {
                decision.parents = match placing::parent_ids(list, &decision.parents)? {
                    Ok(ids) => ids,
                    Err(unresolved) => return Ok(Err(format!("the parent {unresolved}"))),
                };
                if proposes(Relation::Narrower) {
                    proposed_parent = list.concept(&concept)?.one().map(|parent| parent.id);
                }
                if proposes_renaming && decision.parents.is_empty() {
                    doubt = Some(format!(
                        "is accepted as a new term, though it was proposed as a {relation} of {concept}; \
                         to agree with that, type `synonym` and import with --overrule"
                    ));
                }
                if !decision.label.is_empty() && list.known_term(&decision.label)?.is_some() {
                    doubt = Some(format!(
                        "is a new term, but its label `{}` is a known one",
                        decision.label
                    ));
                }
            }
            Verdict::Synonym => {
                if proposes_renaming && decision.concept_or_name().is_empty() {
                    decision.concept = concept;
                }
                doubt = match decision.concept_or_name().to_owned().as_str() {
                    "" => Some("is a synonym, but `synonym_of` is empty".into()),
                    typed => placing::place_synonym(list, &mut decision)?.map(|unresolved| {
                        format!("is a synonym of `{typed}`, which {}", unresolved.cause())
                    }),
                };
            }
            Verdict::Accept | Verdict::Malformed | Verdict::OutOfScope | Verdict::Unsure => {}
        }
        Ok(Ok(Self {
            place: place.into(),
            family: list.family_of(&decision.phrase),
            decision,
            proposed_parent,
            doubt,
            signature: None,
        }))
    }

    pub fn signed(self, signature: Option<String>) -> Self {
        Self { signature, ..self }
    }

    /// Whether it speaks for its reviewer alone, as a vote and an `unsure` do.
    pub fn is_personal(&self) -> bool {
        matches!(self.decision.role, Role::Vote(_)) || self.decision.verdict == Verdict::Unsure
    }

    fn remark(&self, remark: &str) -> String {
        format!("{}: `{}` {remark}", self.place, self.decision.phrase)
    }

    pub fn conflict(&self, other: &str) -> String {
        self.remark(&format!(
            "is {} here, but {other}",
            describe(&self.decision)
        ))
    }

    /// Whether it gives a label or parents that a line does not have.
    pub fn changes_placement_of(&self, line: &Decision) -> bool {
        let own = &self.decision;
        !own.label.is_empty() && own.label != line.label
            || !own.parents.is_empty() && own.parents != line.parents
    }

    /// Why this decision conflicts with the file, if it does.
    ///
    /// `is_repeat` tells whether the file has had the same line before.
    pub fn objection(
        &self,
        list: &List,
        current: Option<&Decision>,
        is_repeat: bool,
    ) -> Result<Option<String>> {
        let Some(current) = current else {
            return Ok(is_repeat.then(|| "that decision was undone".into()));
        };
        let by = if current.reviewer.is_empty() {
            String::new()
        } else {
            format!(" by {}", current.reviewer)
        };
        let day = current.time.strftime("%F");
        if placing::contradicts(list, &self.decision, current)? {
            return Ok(Some(format!(
                "was judged {}{by} on {day}",
                describe(current)
            )));
        }
        // Importing an old sheet again must not take back a later correction.
        let is_outdated = is_repeat && self.changes_placement_of(current);
        Ok(is_outdated
            .then(|| format!("its label or parents have been changed since, last{by} on {day}")))
    }

    /// Whether a line of the file has the same verdict, term and note, and any label and parents that this has.
    pub fn repeats(&self, line: &Decision) -> bool {
        let own = &self.decision;
        let is_same_term = if own.concept.is_empty() || line.concept.is_empty() {
            line.synonym_of == own.synonym_of
        } else {
            line.concept == own.concept
        };
        line.verdict == own.verdict
            && is_same_term
            && line.note == own.note
            && !self.changes_placement_of(line)
    }

    /// Whether this is worth adding although `current` agrees with it: it has a note, corrects the label or the
    /// parents, or names a term that was missing.
    pub fn adds_to(&self, current: &Decision) -> bool {
        let own = &self.decision;
        !own.note.is_empty()
            || self.changes_placement_of(current)
            || current.synonym_of.is_empty() && !own.synonym_of.is_empty()
            || !own.concept.is_empty() && own.concept != current.concept
    }

    /// The line to add after `current`. An empty cell leaves an earlier label, parent or concept as it is.
    pub fn line_after(&self, current: Option<&Decision>) -> Decision {
        let mut line = self.decision.clone();
        if let Some(current) = current.filter(|current| current.verdict == line.verdict) {
            line.fill_in_from(current);
        }
        // An empty cell is no choice, so among several votes it must not dispute a parent that another has typed.
        let is_one_of_several = matches!(line.role, Role::Vote(wanted) if wanted.get() > 1);
        if line.parents.is_empty() && !is_one_of_several {
            line.parents.extend(self.proposed_parent.clone());
        }
        line
    }

    /// Whether a line that was made of it has the proposed parent, because nobody chose one.
    pub fn leaves_parent_to_proposal(&self, line: &Decision) -> bool {
        self.decision.parents.is_empty()
            && self
                .proposed_parent
                .as_ref()
                .is_some_and(|parent| line.parents.contains(parent))
    }

    /// A warning about a decision that is added but looks like a mistake.
    pub fn doubt(&self, list: &List) -> Option<String> {
        if list.row_of(&self.decision.phrase).is_none() {
            return Some(self.remark("is not a phrase of this list; was it edited?"));
        }
        self.doubt.as_deref().map(|cause| self.remark(cause))
    }
}
