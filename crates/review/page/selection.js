// Which phrase is on show. Nothing here is queued: a later move supersedes an earlier one that is still loading.

import { readAddress, writeAddress } from "./address.js";
import { ask, send } from "./connection.js";
import { fill, find, painted } from "./parts.js";
import { drawTable, elementOf, extend, fetchRows, isQueueOfRows, isVariantsTab, markSelected, removeRows, replaceRows, rowsOnScreen, table } from "./table.js";

/** More rows are fetched when this few are left below the selection. */
const ROWS_AHEAD = 15;
/** How many rows a reviewer claims, from the selected one down. */
const ROWS_CLAIMED = 5;
/** How many rows the server is asked about, to learn which of them others have judged or are at. */
const ROWS_CHECKED = 300;

/**
 * `shown` is the phrase in the pane with the server's evidence on it, or null while there is none that a key may judge.
 * It has `paintedAt`, and `wasChosen` if the reviewer went to it and was not just taken there.
 */
export const pane = { shown: null, draw: null };

let latestTurn = 0;

/** Starts a change of phrase. The result tells whether it is still the latest. */
export function beginTurn() {
  const turn = ++latestTurn;
  // With no phrase on show, what is in the field was typed for the one that is on its way.
  if (pane.shown) find("#note").value = "";
  pane.shown = null;
  find("#evidence").ariaBusy = true;
  return () => turn === latestTurn;
}

/** Shows a phrase's evidence, or an empty pane. */
export async function show(phrase, { wasChosen = false, isLatest = beginTurn() } = {}) {
  const failed = (error) => {
    if (isLatest()) pane.draw(null);
    throw error;
  };
  const found = phrase ? await ask("evidence", { text: phrase }).catch(failed) : null;
  if (!isLatest()) return;
  const shown = found && { ...found, phrase, wasChosen };
  pane.draw(shown);
  Object.assign(find("#evidence"), { scrollTop: 0, ariaBusy: false });
  if (shown) {
    pane.shown = Object.assign(shown, { paintedAt: Infinity });
    painted().then(() => (shown.paintedAt = performance.now()));
  }
}

function remember(phrase, kind) {
  writeAddress({ ...readAddress(), at: phrase, near: null }, kind);
}

/** Learns what others have done to the rows from `start` on, and claims the first that are free. */
async function claimFrom(start) {
  const { query } = table;
  const rows = [...table.rows.slice(start), ...table.rows.slice(0, start).reverse()].slice(0, ROWS_CHECKED);
  const wanted = Math.max(ROWS_CLAIMED, isVariantsTab() ? rowsOnScreen().length : 0);
  const states = await send("claim", { phrases: isQueueOfRows() ? rows.map((row) => row.phrase) : [], wanted });
  if (table.query !== query) return;
  let hasChanged = false;
  states.forEach(({ state, by }, place) => {
    hasChanged ||= String(rows[place].heldBy) !== String(by);
    Object.assign(rows[place], { heldBy: by, isDone: state === "done" });
  });
  // The selected row stays, so that nothing changes under the reviewer's hands.
  const isGone = (row) => row.isDone && row !== table.selected;
  if (table.rows.some(isGone)) removeRows(isGone);
  else if (hasChanged) drawTable();
}

export const renewClaim = () => claimFrom(Math.max(0, table.rows.indexOf(table.selected)));

/** Leaves the claimed rows to others. It is only a courtesy, since a claim soon lapses. */
export const releaseClaim = () => ask("claim", {}, { body: { phrases: [], wanted: 0 }, outlivesPage: true }).catch(() => {});

/** Adds rows at one end. If a run has replaced the list, the table is loaded anew at the same phrase. */
export async function extendOrReload(end) {
  if (!(await extend(end))) await load(table.query, readAddress().at);
}

/** Selects a row and shows it. `kind` is as `writeAddress` takes it. */
export async function select(row, { kind = "in place", wasChosen = false, isLatest = beginTurn() } = {}) {
  table.selected = row;
  markSelected();
  if (row) elementOf(row).scrollIntoView({ block: "nearest" });
  remember(row?.phrase, kind);
  await show(row?.phrase, { wasChosen, isLatest });
  if (!isLatest()) return;
  if (table.rows.length - table.rows.indexOf(row) < ROWS_AHEAD) await extendOrReload("more");
  if (wasChosen && isLatest()) await renewClaim();
}

/** Selects the first row from a place on that nobody else is at or, failing that, the nearest that is left. */
export async function selectFirstFree(place, options) {
  const from = () => table.rows.filter((row) => row.place >= place);
  table.selected = null;
  for (;;) {
    await claimFrom(table.rows.length - from().length);
    const end = table.more ? "more" : table.rows.length === 0 && table.earlier && "earlier";
    if (!options.isLatest()) return;
    if (from().some((row) => !row.heldBy) || !end) break;
    if (!(await extend(end))) return load(table.query);
    if (!options.isLatest()) return;
  }
  await select(from().find((row) => !row.heldBy) ?? from()[0] ?? table.rows.at(-1), options);
}

/** Fills the table for a tab and its filters, and goes to the phrase `at` if that is given. */
export async function load(query, at, { wasChosen = false } = {}) {
  const isLatest = beginTurn();
  const page = await fetchRows(query, at ? { at } : {});
  if (!isLatest()) return;
  replaceRows(query, page);
  find("#list").scrollTop = 0;
  const row = table.rows.find((row) => row.phrase === at);
  if (row) await select(row, { isLatest, wasChosen });
  else await selectFirstFree(page.opened_at ?? 0, { isLatest, wasChosen });
}

/** Empties the table and the pane, since what they held answers another question. */
export function clear(message) {
  beginTurn();
  Object.assign(table, { query: null, rows: [], selected: null, more: false, earlier: false });
  for (const selector of ["#list table", "#more", "#earlier"]) find(selector).hidden = true;
  fill(find("#remarks"));
  Object.assign(find("#empty"), { hidden: false, textContent: message });
  pane.draw(null);
}

/** Moves the selection up or down by some rows. */
export async function move(step) {
  const target = () => table.rows.indexOf(table.selected) + step;
  const isLatest = beginTurn();
  if (target() < 0) await extendOrReload("earlier");
  if (target() >= table.rows.length) await extendOrReload("more");
  if (!isLatest()) return;
  await select(table.rows[Math.max(0, Math.min(target(), table.rows.length - 1))], { kind: "move", wasChosen: true, isLatest });
}

/** Shows a phrase that need not be in the table, such as a longer one around the selected row. */
export function visit(phrase) {
  writeAddress({ ...readAddress(), near: phrase });
  return show(phrase, { wasChosen: true });
}
