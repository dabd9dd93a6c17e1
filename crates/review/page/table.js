// The table of phrases: which rows the page holds, how it gets more, and how they are drawn.

import { ask } from "./connection.js";
import { changeDraft, draftOf, drafts } from "./drafts.js";
import { action, asSentence, badge, counted, fill, find, make, percent, quoted, thousands } from "./parts.js";
import { progress } from "./reviewer.js";

export const RELATIONS = { narrower: "new, under", synonym: "synonym of", variant: "variant of" };

/** A weaker proposal is shown only beside the evidence, which has room to say how weak it is. */
export const LEAST_CONFIDENCE = 0.2;

const VIEWS = {
  decided: { noun: "decision", empty: "No decision matches." },
  disputes: { noun: "dispute", empty: "No dispute awaits settling." },
  aside: { noun: "phrase", empty: "You have set nothing aside that matches." },
};

export const isView = (name) => Object.hasOwn(VIEWS, name);

/**
 * What the table shows. `query` is the tab and the filters that its `rows` answer, and is null until some have come.
 * A row may have `heldBy`, the others who are at it. `changedAt` is when rows last moved on screen.
 */
export const table = { query: null, rows: [], selected: null, changedAt: 0 };

export const isQueueOfRows = () => Boolean(table.query) && !table.query.view;

export const isVariantsTab = () => table.query?.queue === "variants";

/** `paging` is `{ at }`, `{ after }` or `{ before }`. */
export function fetchRows(query, paging) {
  // The first filter by years or trends may wait for the server to prepare them.
  const options = { isSlow: Object.keys(query).length > 0 };
  if (query.view) return ask("decided", { view: query.view, text: query.search ?? "", ...paging }, options);
  return ask("queue", { ...query, ...paging }, options);
}

export function replaceRows(query, page) {
  Object.assign(table, { absent: null, ...page, query, selected: null });
  drawTable();
}

/** Adds a page at the end that is named, "more" or "earlier". It is false if a run has replaced the list. */
export async function extend(end) {
  const { query, rows } = table;
  if (!table[end]) return true;
  // With no rows left, those that remain are all from the top.
  const paging = rows.length === 0 ? {} : end === "more" ? { after: rows.at(-1).place } : { before: rows[0].place };
  const page = await fetchRows(query, paging);
  if (table.query !== query) return true;
  // Places hold for one edition alone.
  if (page.edition !== table.edition) return false;
  const held = new Set(table.rows.map((row) => row.phrase));
  const fresh = page.rows.filter((row) => !held.has(row.phrase));
  if (rows.length === 0) Object.assign(table, { more: page.more, earlier: false });
  else table[end] = page[end];
  table.rows = end === "more" ? [...table.rows, ...fresh] : [...fresh, ...table.rows];
  table.total = page.total;
  drawTable();
  return true;
}

export function removeRows(isGone) {
  const gone = table.rows.filter(isGone);
  table.rows = table.rows.filter((row) => !gone.includes(row));
  table.total -= gone.length;
  // In a table of decisions a place is a number, so those below a removed row move up.
  if (!isQueueOfRows()) for (const row of table.rows) row.place -= gone.filter((other) => other.place < row.place).length;
  drawTable();
}

const elements = new WeakMap();

export const elementOf = (row) => elements.get(row);

export const rowOf = (element) => table.rows.find((row) => elements.get(row) === element);

/** The rows that the reviewer can see whole. */
export function rowsOnScreen() {
  const top = Math.max(0, find("thead th")?.getBoundingClientRect().bottom ?? 0);
  const bottom = Math.min(innerHeight, find("#list").getBoundingClientRect().bottom);
  return table.rows.filter((row) => {
    const box = elementOf(row).getBoundingClientRect();
    return box.top >= top - 1 && box.bottom <= bottom + 1;
  });
}

/** Whether a variant goes with the screenful. One that the reviewer is making a new term of does not. */
export function isTicked(row) {
  const draft = draftOf(row.phrase);
  return !draft.isUnticked && !draft.label && !draft.parents && !row.heldBy && !row.isDone && Boolean(row.proposal?.links[0]);
}

function tickBox(row) {
  const { label, parents } = draftOf(row.phrase);
  const box = Object.assign(make("input"), { type: "checkbox", checked: isTicked(row), disabled: Boolean(row.heldBy || label || parents) });
  box.ariaLabel = `Accept ${row.phrase} with the screenful`;
  box.onchange = () => changeDraft(row.phrase, { isUnticked: !box.checked || undefined });
  return box;
}

function cellsOfCandidate(row, drafted) {
  const link = row.proposal?.links[0];
  const isWorthShowing = link?.confidence >= LEAST_CONFIDENCE || (link && isVariantsTab());
  return [
    make("td.number", isVariantsTab() ? tickBox(row) : thousands(row.place)),
    make(
      "td",
      make("span.phrase", row.phrase),
      row.new && badge("new"),
      row.respells_known && badge("respelling"),
      Object.hasOwn(drafted, row.phrase) && Object.keys(drafted[row.phrase]).some((part) => part !== "isUnticked") && badge("draft"),
      row.heldBy && badge(`with ${row.heldBy.join(", ")}`),
      isWorthShowing && make("small.proposed", `${RELATIONS[link.relation]} ${link.concept.label}`),
      link?.reasons[0] && isVariantsTab() && make("small.proposed", asSentence(link.reasons[0])),
    ),
    make("td.number.score", row.score.toFixed(3)),
    make("td.number", thousands(row.occurrences)),
  ];
}

function cellsOfDecision(row) {
  const lines = row.status === "disputed" ? row.votes : [row];
  const names = row.status === "decided" && !row.settled && row.votes.length > 1 && row.votes.every((vote) => vote.decision === row.decision) ? row.votes : null;
  const placed = ({ synonym_of, label, parents }) => [synonym_of && ` of ${synonym_of}`, label && ` as ${quoted(label)}`, row.status === "disputed" && parents.length > 0 && ` under ${parents.join(", ")}`];
  const by = (line) => ` ${row.settled ? "settled by" : "by"} ${(names ?? [line]).map((one) => one.reviewer).join(", ")}`;
  const said = (line) => make("small.proposed", badge(line.decision), placed(line), by(line));
  const isAwaiting = row.status === "pending" && row.decision !== "unsure";
  return [make("td", make("span.phrase", row.phrase), isAwaiting && badge("awaits a vote"), lines.map(said))];
}

function drawHead() {
  const { view } = table.query;
  const column = (name, style = "number") => Object.assign(make(`th.${style}`, name), { scope: "col" });
  const titles = view
    ? column(counted(table.total, VIEWS[view].noun), "total")
    : [column(isVariantsTab() ? "Take" : "#"), column(`${thousands(table.total)} to review`, "total"), column("Score", "number.score"), column("Count")];
  fill(find("thead"), make("tr", titles));
}

/** What the rows alone would hide: why a phrase that was searched for is absent, and what a filter of years leaves out. */
function drawRemarks() {
  const { query, absent } = table;
  const concept = absent?.concept;
  const named = concept && ` (${concept.label}${concept.id === concept.label ? "" : `, ${concept.id}`})`;
  // Half a word is absent for a dull reason, which is worth giving only if nothing else is found.
  const isTelling = absent && (absent.known || absent.judged || table.rows.length === 0);
  const usesYears = query.from_year || query.to_year || query.rising || query.since;
  const hidesUndated = usesYears && !query.undated && !query.view && progress.undated > 0;
  const keepUndated = () => find("[name=undated]").click();
  fill(
    find("#remarks"),
    isTelling && make("p", asSentence(`${quoted(query.search.trim())} itself is not here: ${absent.reason}`), named, "."),
    hidesUndated &&
      make(
        "p",
        `${counted(progress.undated, "record")} (${percent(progress.undated / progress.records)}) ${progress.undated === 1 ? "has" : "have"} no year, so this filter passes over them. `,
        (query.from_year || query.to_year) && action("Keep their phrases", "Tick “Undated too”", keepUndated),
      ),
  );
}

export function drawTable() {
  const drafted = drafts.read();
  const draw = (row) => {
    const element = make("tr", isQueueOfRows() ? cellsOfCandidate(row, drafted) : cellsOfDecision(row));
    elements.set(row, element);
    return element;
  };
  drawHead();
  drawRemarks();
  fill(find("tbody"), table.rows.map(draw));
  markSelected();
  find("#list table").hidden = false;
  find("#more").hidden = !table.more;
  find("#earlier").hidden = !table.earlier;
  find("#empty").hidden = table.total > 0;
  find("#empty").textContent = VIEWS[table.query.view]?.empty ?? "No phrase is left that matches.";
  table.changedAt = performance.now();
}

export function markSelected() {
  for (const row of table.rows) elementOf(row).ariaSelected = row === table.selected;
}
