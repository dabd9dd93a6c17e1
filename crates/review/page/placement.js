// Where a phrase belongs: the proposal, what the reviewer has picked in its place, and the box that shows both.

import { draftOf } from "./drafts.js";
import { action, asSentence, make, percent, quoted } from "./parts.js";
import { LEAST_CONFIDENCE, RELATIONS } from "./table.js";

/** The parent of a term that is to have none. */
const NO_PARENT = "owl:Thing";

/** A concept with its path and synonyms, as far as the server knows them. One without an id goes by its name. */
export const conceptOf = ({ concepts }, id, label) => (Object.hasOwn(concepts, id) ? concepts[id] : { id: "", label: label || id });

/** The one value that some votes give for a field, `undefined` if none gives any, and `null` if they differ. */
function commonTo(votes, field) {
  const given = votes.map((vote) => vote[field]).filter((value) => value.length > 0);
  const spelt = (value) => [value].flat().toSorted().join("|").toLowerCase();
  return given.every((value) => spelt(value) === spelt(given[0])) ? given[0] : null;
}

/** What a new decision starts from: the one in force, what the votes of a dispute have in common, or one's own vote. */
function baseOf({ decision, ballot }) {
  if (ballot.status !== "disputed") return decision ?? (ballot.own?.decision === "unsure" ? null : ballot.own);
  const [label, parents, concept, synonym_of] = ["label", "parents", "concept", "synonym_of"].map((field) => commonTo(ballot.votes, field));
  const contested = { label: label === null, parents: parents === null };
  return { decision: concept && "synonym", label: label ?? "", parents: parents ?? [], concept, synonym_of, contested };
}

/** The note that a decision would save. One's own earlier note stays unless it is changed. */
export const noteOf = ({ phrase, ballot }, draft = draftOf(phrase)) => draft.note ?? (ballot.status === "disputed" ? "" : (ballot.own?.note ?? ""));

const parentsOf = (shown, ids) => ids.filter((id) => id !== NO_PARENT).map((id) => conceptOf(shown, id));

/** The draft that would repeat a vote. */
export function draftFrom(shown, vote) {
  if (vote.decision === "synonym") return { synonym: conceptOf(shown, vote.concept, vote.synonym_of) };
  return { label: vote.label, parents: vote.parents.length > 0 ? parentsOf(shown, vote.parents) : undefined, synonym: undefined };
}

/** What a decision on the phrase would save: its `label`, `parents` and `synonym`, and what `y` would decide. */
export function planOf(shown) {
  const draft = draftOf(shown.phrase);
  const base = baseOf(shown);
  const links = shown.dossier?.proposal?.links ?? [];
  const linked = ({ concept }) => conceptOf(shown, concept.id, concept.label);
  const proposesSynonym = links[0] && links[0].relation !== "narrower";
  const proposedParents = links.filter((link) => link.relation === "narrower").map(linked);
  const broader = (shown.dossier?.nearest ?? []).filter((known) => known.broader).map((known) => conceptOf(shown, known.id, known.term));
  const baseParents = base?.parents.length > 0 ? parentsOf(shown, base.parents) : null;
  const baseSynonym = base?.decision === "synonym" ? conceptOf(shown, base.concept, base.synonym_of) : null;
  const chosenParents = draft.parents ?? baseParents;
  const isPlacedByHand = draft.parents || draft.label;
  return {
    label: draft.label ?? base?.label ?? "",
    parents: chosenParents ?? [...proposedParents, ...broader].slice(0, base?.contested?.parents ? 0 : 1),
    isContested: ["label", "parents"].some((field) => base?.contested?.[field] && draft[field] === undefined),
    wantsNoParent: chosenParents?.length === 0,
    synonym: draft.synonym ?? baseSynonym ?? (proposesSynonym ? linked(links[0]) : null),
    agreesTo: draft.synonym ? "synonym" : isPlacedByHand ? "accept" : !links[0] || base ? null : proposesSynonym ? "synonym" : "accept",
  };
}

/** The fields that go to the server with a decision. */
export function placementFor(decision, plan) {
  if (decision === "synonym") return { concept: plan.synonym.id, synonym_of: plan.synonym.label };
  if (decision !== "accept") return {};
  return { label: plan.label, parents: plan.wantsNoParent ? [NO_PARENT] : plan.parents.map((parent) => parent.id || parent.label) };
}

export const conceptName = ({ id, label }) => [make("b", label), id && id !== label && make("small", ` ${id}`)];

export function pathOf({ path = [], other_parents = [] }) {
  const others = other_parents.length > 0 && `; also under ${other_parents.map((parent) => parent.label).join(", ")}`;
  return path.length > 0 && make("small.path", path.map((ancestor) => ancestor.label).join(" › "), others);
}

export function synonymsOf({ synonyms = [], more_synonyms = 0 }, most = Infinity) {
  const more = more_synonyms + Math.max(0, synonyms.length - most);
  return synonyms.length > 0 && make("small.path", `Also called: ${synonyms.slice(0, most).join(" · ")}`, more > 0 && ` and ${more} more`);
}

/** The two ways to take a known concept. `edit` changes the phrase's draft. */
export function pickButtons(concept, edit) {
  return make(
    "span.picks",
    action("synonym", `Pick ${quoted(concept.label)} as what it is a synonym of`, () => edit({ synonym: concept })),
    action("parent", `Pick ${quoted(concept.label)} as its parent`, () => edit({ parents: [concept], synonym: undefined })),
  );
}

function proposal(shown, edit) {
  const { links, type, elsewhere, other_names } = shown.dossier.proposal;
  const claim = (link, isFirst) => {
    const concept = conceptOf(shown, link.concept.id, link.concept.label);
    const sureness = link.confidence < LEAST_CONFIDENCE && isFirst ? `only a guess, ${percent(link.confidence)} sure` : `${percent(link.confidence)} sure`;
    const details = isFirst && [pathOf(concept), synonymsOf(concept, 4)];
    return make("li", make("span", isFirst ? "" : "or ", `${RELATIONS[link.relation]} `, conceptName(concept), make("small", ` · ${sureness}`), details), pickButtons(concept, edit));
  };
  const [first, ...others] = links;
  return [
    make("h3", "Proposal"),
    first ? make("ul", claim(first, true)) : make("p", "No known concept is near it."),
    first?.reasons.length > 0 && make("p", asSentence(`why: ${first.reasons.join("; ")}.`)),
    others.length > 0 && make("ul", others.map((link) => claim(link, false))),
    type && make("p", `Type: ${type.label}`),
    other_names.length > 0 && make("p", `The same thing as: ${other_names.join(" · ")}`),
    elsewhere.length > 0 && make("p", `In an excluded vocabulary as: ${elsewhere.join(" · ")}`),
  ];
}

/** `edit` changes the draft and draws the pane again, `type` changes it quietly, and `pickParent` opens the type-ahead. */
export function placement(shown, { edit, type, pickParent }) {
  const plan = planOf(shown);
  const picked = draftOf(shown.phrase).synonym;
  const label = Object.assign(make("input"), { id: "label", value: plan.label, placeholder: "the phrase, in the singular", maxLength: 300, autocomplete: "off" });
  label.oninput = () => type({ label: label.value.trim() || (baseOf(shown) ? "" : undefined) });
  const chip = (parent) => {
    const without = plan.parents.filter((other) => other !== parent);
    return make("span.chip", conceptName(parent), " ", action("×", `Remove the parent ${quoted(parent.label)}`, () => edit({ parents: without })));
  };
  return make(
    "section.proposal",
    shown.dossier?.proposal && proposal(shown, edit),
    picked && make("p.picked", "You picked: synonym of ", conceptName(picked), " ", action("×", "Drop this pick", () => edit({ synonym: undefined })), pathOf(picked)),
    make(
      "div.if-accepted",
      make("label", "If accepted, label ", label),
      make("span", "under ", plan.parents.length > 0 ? plan.parents.map(chip) : "no parent", " ", action("change", "Pick a parent (p)", pickParent)),
    ),
  );
}
