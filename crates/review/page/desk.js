// The list, the selection and the decisions. Actions take turns, so keys may be pressed faster than answers come.

import { evidence } from "./evidence.js";
import { filters, watchFilters } from "./filters.js";
import { ask, badge, counted, find, make, offer, send, thousands } from "./parts.js";

const POLL_INTERVAL = 5000;
/** More rows are fetched when this few are left below the selection. */
const ROWS_AHEAD = 15;

const [body, note, synonymForm] = ["tbody", "#note", "#synonym"].map(find);
/** What the table shows: its filters, the edition of the list, the rows so far, and whether there are more. */
let table = { query: {}, rows: [] };
/** The phrase in the pane, with its evidence. It is the selected row's, or a neighbour's. */
let shown = null;
let selected = 0;
let lastDecision = null;
let turns = Promise.resolve();

function say(text, isError = false) {
  find("#status").replaceChildren(text[0].toUpperCase() + text.slice(1));
  find("#status").className = isError ? "error" : "";
}

function inTurn(action) {
  turns = turns.then(action).catch((error) => say(error.message, true));
}

const isDecidedView = () => table.query.view === "decided";

function drawTable() {
  const columns = isDecidedView() ? ["", "Reviewer"] : ["Score", "Count"];
  const title = isDecidedView() ? counted(table.total, "decision") : `${thousands(table.total)} to review`;
  find("thead").replaceChildren(make("tr", make("th"), make("th.total", title), columns.map((name) => make("th.number", name))));
  const draw = (row, place) => {
    const figures = row.decision ? [badge(row.decision), row.reviewer] : [row.score.toFixed(4), thousands(row.occurrences)];
    const phrase = make("td", make("span.phrase", row.phrase), row.new && badge("new"));
    const element = make("tr", make("td.number", row.rank && thousands(row.rank)), phrase, figures.map((figure) => make("td.number", figure)));
    element.onclick = () => inTurn(() => select(table.rows.indexOf(row)));
    element.ariaSelected = place === selected;
    return element;
  };
  body.replaceChildren(...table.rows.map(draw));
  find("#more").hidden = !table.more;
  Object.assign(find("#empty"), { hidden: table.rows.length > 0, textContent: table.fault ?? "No phrase is left that matches." });
}

function fetchRows(after) {
  return isDecidedView() ? ask("decided", { text: table.query.search ?? "", after }) : ask("queue", { ...table.query, after });
}

/** Fills the table anew, and selects `phrase` if that is given. */
async function load(phrase) {
  const query = filters();
  table = { query, rows: [], total: 0 };
  table = { ...table, ...(await fetchRows(0).catch((error) => ({ fault: error.message }))) };
  find("#newer").hidden = true;
  drawTable();
  await select(Math.max(0, table.rows.findIndex((row) => row.phrase === phrase)));
}

async function extend() {
  if (!table.more) return;
  const page = await fetchRows(isDecidedView() ? table.rows.length : (table.rows.at(-1)?.rank ?? 0));
  // Ranks hold for one edition alone.
  if (page.edition !== table.edition) return load(shown?.phrase);
  table = { ...table, ...page, rows: [...table.rows, ...page.rows] };
  drawTable();
}

async function select(place) {
  selected = Math.max(0, Math.min(place, table.rows.length - 1));
  if (table.rows.length - selected < ROWS_AHEAD) await extend();
  [...body.children].forEach((row, other) => (row.ariaSelected = other === selected));
  body.children[selected]?.scrollIntoView({ block: "nearest" });
  await show(table.rows[selected]?.phrase);
}

async function show(phrase) {
  if (phrase !== shown?.phrase) note.value = "";
  // Until the new evidence is there, no key may judge the old phrase.
  [shown, synonymForm.hidden] = [null, true];
  const found = phrase && (await ask("evidence", { text: phrase }));
  const open = (neighbour) => inTurn(() => show(neighbour));
  find("#evidence").replaceChildren(make("div", found ? evidence(phrase, found, { open, choose: askForTerm }) : []));
  find("#evidence").scrollTop = 0;
  shown = found ? { phrase, ...found } : null;
}

async function showProgress() {
  const { edition, counts, suggested, suggested_judged, reviewer, last } = await ask("progress");
  Object.assign(find("progress"), { max: suggested || 1, value: suggested_judged });
  find("#progress span").textContent = `${thousands(suggested_judged)} of ${thousands(suggested)} suggested`;
  const tally = Object.entries(counts).map(([name, count]) => make(`span.${name.split(" ")[0]}`, make("b", thousands(count)), ` ${name}`));
  find("#counts").replaceChildren(...tally, make("span", `as ${reviewer}`));
  find("#newer").hidden = !table.edition || edition === table.edition;
  lastDecision = last;
  Object.assign(find("#undo"), { disabled: !last, title: last ? `Undo ${last.decision}: ${last.phrase}` : "" });
}

async function decide(decision, synonym_of = "") {
  if (!shown || shown.dossier?.known) return shown && say("that is a known term already", true);
  const { phrase } = shown;
  try {
    await send("decide", { phrase, decision, synonym_of, note: note.value, seen: shown.decision?.time });
  } catch (error) {
    // Someone else's decision has to be on show before it can be overruled.
    if (!synonym_of || error.message.includes("overrule")) await show(phrase).catch(() => {});
    throw new Error(`not saved: ${error.message}`);
  }
  say(`Saved. ${phrase}: ${decision}${synonym_of && ` of ${synonym_of}`}`);
  note.value = "";
  if (isDecidedView()) await load(phrase);
  else await removeRow(phrase);
  await showProgress();
}

async function removeRow(phrase) {
  const place = table.rows.findIndex((row) => row.phrase === phrase);
  if (place >= 0) (table.rows.splice(place, 1), table.total--);
  drawTable();
  await select(place >= 0 && place < selected ? selected - 1 : selected);
}

/** Withdraws the decision on show or, if there is none, this reviewer's latest. */
async function undo() {
  const undone = shown?.decision ?? lastDecision;
  if (!undone) return;
  await send("decide", { phrase: undone.phrase, decision: "undo", seen: undone.time });
  say(`Undone. ${undone.phrase}: ${undone.decision}`);
  await restoreRow(undone.phrase);
  await showProgress();
}

async function restoreRow(phrase) {
  const { dossier } = await ask("evidence", { text: phrase });
  if (isDecidedView() || !dossier?.rank) return load();
  const page = await fetchRows(dossier.rank - 1);
  if (page.edition !== table.edition) return load(phrase);
  const isAhead = table.more && dossier.rank > table.rows.at(-1)?.rank;
  const rows = table.rows.filter((row) => row.rank !== dossier.rank);
  if (page.rows[0]?.rank === dossier.rank && !isAhead) rows.push(page.rows[0]);
  table = { ...table, total: page.total, rows: rows.sort((a, b) => a.rank - b.rank) };
  drawTable();
  const place = rows.findIndex((row) => row.rank === dossier.rank);
  await (place < 0 ? show(phrase) : select(place));
}

function askForTerm(term) {
  if (!shown) return;
  const [field, terms] = [synonymForm.querySelector("input"), shown.dossier?.nearest.map((known) => known.term) ?? []];
  offer(find("#terms"), terms);
  [synonymForm.hidden, field.value] = [false, term ?? terms[0] ?? ""];
  field.focus();
  field.select();
}

const move = (step) => () => select(selected + step);
const MOVES = { j: move(1), k: move(-1), ArrowDown: move(1), ArrowUp: move(-1), PageDown: move(10), PageUp: move(-10) };
const DECISIONS = {
  a: () => decide("accept"),
  m: () => decide("malformed"),
  o: () => decide("out of scope"),
  s: () => askForTerm(),
  u: undo,
};
const FIELDS = { "/": find("[name=search]"), n: note };

document.onkeydown = (event) => {
  const { target, repeat } = event;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input, select")) {
    if (synonymForm.contains(target) ? key !== "Escape" : key !== "Escape" && key !== "Enter") return;
    synonymForm.hidden = true;
    target.blur();
    applyFilters();
  } else if (key in FIELDS) {
    FIELDS[key].focus();
  } else if (key in MOVES || key in DECISIONS) {
    // A key that is held down judges once.
    if (key in MOVES || !repeat) inTurn(MOVES[key] ?? DECISIONS[key]);
  } else return;
  event.preventDefault();
};
for (const button of document.querySelectorAll("[data-key]")) button.onclick = () => inTurn(DECISIONS[button.dataset.key]);
synonymForm.onsubmit = (event) => {
  event.preventDefault();
  const field = synonymForm.querySelector("input");
  field.blur();
  inTurn(() => decide("synonym", field.value));
};
synonymForm.onreset = () => (synonymForm.hidden = true);
find("#newer button").onclick = () => inTurn(() => load(shown?.phrase).then(showProgress));
find("#more").onclick = () => inTurn(extend);
new IntersectionObserver(([more]) => more.isIntersecting && inTurn(extend)).observe(find("#more"));

const applyFilters = watchFilters(() => inTurn(() => load().then(showProgress)));
setInterval(() => document.hidden || inTurn(showProgress), POLL_INTERVAL);
