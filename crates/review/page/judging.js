// Saving and undoing decisions. A decision is made only on a row that the reviewer has seen, so no key is ever queued:
// one that comes too early is refused, and so are those that follow it without a pause.

import { isConnected, send } from "./connection.js";
import { changeDraft, draftOf, dropDrafts } from "./drafts.js";
import { refreshProgress } from "./header.js";
import { counted, find, quoted, say } from "./parts.js";
import { noteOf, placementFor, planOf } from "./placement.js";
import { isMine, ownStore } from "./reviewer.js";
import { beginTurn, load, pane, select, selectFirstFree, show } from "./selection.js";
import { isQueueOfRows, isTicked, isVariantsTab, removeRows, rowsOnScreen, table } from "./table.js";

const CONFLICT = 409;
const UNDO_DEPTH = 500;
// These are in milliseconds.
/** A row that follows a decision must be on screen this long before it can be judged. */
const READING_TIME = 350;
/** The same for a screenful of variants. */
const SCREENFUL_READING_TIME = 800;
/** A row that comes this soon after a decision counts as following it, even if the reviewer moved to it. */
const SAME_BURST = 1000;
/** After a refused key, this long must pass without any key. */
const PAUSE = 450;

/** What this reviewer saved in this browser, latest last. Each step is a list of decisions that are undone together. */
const trail = ownStore("trail", []);

let isSaving = false;
let lastSavedAt = -Infinity;
let mutedUntil = 0;

export const isBusy = () => isSaving;

/** Whether a key is part of a burst that began with a refused one. Such a key makes the burst last. */
export function isMuted(event) {
  if (event.timeStamp >= mutedUntil) return false;
  if (mutedUntil === Infinity) say("keys are off, since a field did not open. Press Esc to go on.", "error");
  else mutedUntil = performance.now() + PAUSE;
  return true;
}

/** Lets keys act again after a field could not be opened. */
export function unmute() {
  if (mutedUntil !== Infinity) return;
  mutedUntil = 0;
  say("keys work again.");
}

function refuse(reason) {
  mutedUntil = Math.max(mutedUntil, performance.now() + PAUSE);
  say(reason, isConnected() ? "error" : "error outage");
  return false;
}

/** Whether the server can be asked to save something now. If not, it says why. */
function isServerReady() {
  if (!isConnected()) return refuse("not saved, since the server is not answering.");
  return !isSaving || refuse("that key did nothing, since the last decision was still being saved.");
}

/** Whether others have had their say on a phrase, so that a decision now would overrule or settle theirs. */
function isClosedByOthers({ decision, ballot }) {
  return ballot.status === "disputed" || (decision && ![decision, ...(ballot.settled ? [] : ballot.votes.filter((vote) => vote.decision === decision.decision))].every(isMine));
}

/** Overruling takes a key of its own, so that no number of repeated decisions can do it by accident. */
export const isLocked = (shown) => Boolean(isClosedByOthers(shown)) && !shown.isUnlocked && !(shown.ballot.status === "disputed" && table.query?.view === "disputes");

/** Whether the reviewer had seen the phrase on show when they pressed a key or a button. If not, it says so. */
export function hasSeen(event) {
  const { shown } = pane;
  if (!isServerReady()) return false;
  if (!shown) return refuse("that key did nothing, since no phrase was on show.");
  const needsReading = !shown.wasChosen || shown.paintedAt - lastSavedAt < SAME_BURST;
  const readyAt = shown.paintedAt + (needsReading ? READING_TIME : 0);
  return event.timeStamp >= readyAt || refuse(`that key did nothing, since ${quoted(shown.phrase)} had only just appeared.`);
}

/**
 * Whether a field for the phrase on show may be opened. That saves nothing, so it need not wait until the phrase is read.
 * If not, what the reviewer types next was meant for the field, however long they think first, so keys stay off.
 */
export function mayOpenField() {
  const { shown } = pane;
  if (shown && !isSaving && !shown.dossier?.known && !isLocked(shown)) return true;
  mutedUntil = Infinity;
  const cause = !shown || isSaving ? "no phrase was on show yet" : "this phrase cannot be judged as it is";
  return refuse(`the field did not open, since ${cause}. Press Esc to go on: until then, no key judges a phrase.`);
}

/** Whether the reviewer had seen the phrase on show, and it may be judged. */
export function mayJudge(event) {
  if (!hasSeen(event)) return false;
  if (pane.shown.dossier?.known) return refuse("that is a known term already.");
  return !isLocked(pane.shown) || refuse(`${quoted(pane.shown.phrase)} has been judged by someone else. Press x to overrule that, or j to go on.`);
}

function describe({ line, status }) {
  const what = line.decision === "unsure" ? "set aside" : line.decision + (line.synonym_of && ` of ${line.synonym_of}`);
  const sequel = { pending: " It awaits another vote.", disputed: " The votes differ, so it goes to Disputes." }[status];
  return `${quoted(line.phrase)}: ${what}.${(line.decision !== "unsure" && sequel) || ""}`;
}

/** Sends decisions. Until the answer comes, no phrase counts as on show. */
async function save(decisions) {
  const { shown } = pane;
  const isLatest = beginTurn();
  isSaving = true;
  try {
    const answer = await send("judge", { decisions });
    const lines = answer.saved.map(({ line }) => ({ phrase: line.phrase, time: line.time, draft: draftOf(line.phrase) }));
    if (lines.length > 0) trail.write([...trail.read(), lines].slice(-UNDO_DEPTH));
    dropDrafts(lines.map((line) => line.phrase));
    return { ...answer, isLatest };
  } catch (error) {
    // The phrase comes back with its draft, and with the other's decision if that was the cause.
    if (isLatest() && error.status === CONFLICT) await show(shown?.phrase, { isLatest });
    else if (isLatest()) {
      pane.draw((pane.shown = shown));
      find("#evidence").ariaBusy = false;
    }
    const advice = error.status === CONFLICT && pane.shown && isLocked(pane.shown) ? " Press x to overrule that, or j to go on." : "";
    throw Object.assign(error, { message: `not saved: ${error.message}.${advice}` });
  } finally {
    isSaving = false;
    lastSavedAt = performance.now();
  }
}

/** Takes judged rows out of the table, and goes on to the next. */
async function goOn(phrases, isLatest) {
  const { selected, query } = table;
  if (query.view === "decided") return isLatest() && load(query, phrases[0]);
  const place = selected?.place ?? 0;
  const isGone = (row) => phrases.includes(row.phrase);
  removeRows(isGone);
  if (!isLatest()) return;
  await (selected && !isGone(selected) ? select(selected, { isLatest }) : selectFirstFree(place, { isLatest }));
}

/** Saves a decision on the phrase on show, which `mayJudge` has allowed. It resolves once the decision is on disk. */
export async function decide(decision) {
  const { shown } = pane;
  const { phrase, ballot } = shown;
  const placement = placementFor(decision, planOf(shown));
  const settles = Boolean(isClosedByOthers(shown)) || ballot.settled;
  const { saved, isLatest } = await save([{ phrase, decision, ...placement, note: noteOf(shown), seen: ballot.latest, settles }]);
  say(`Saved. ${describe(saved[0])}`);
  return { sequel: Promise.all([goOn([phrase], isLatest), refreshProgress()]) };
}

/** The variants that are ticked and wholly on screen. */
export const screenful = () => (isVariantsTab() ? rowsOnScreen().filter(isTicked) : []);

export async function acceptScreenful(event) {
  if (!isVariantsTab()) return say("a screenful can be accepted under Variants.");
  if (!isServerReady()) return;
  const rows = screenful();
  if (rows.length === 0) return refuse("no ticked variant is on screen.");
  const isAtRest = pane.shown && event.timeStamp - Math.max(table.changedAt, lastSavedAt) > SCREENFUL_READING_TIME;
  if (!isAtRest) return refuse("that key did nothing, since these rows had only just appeared.");
  const decisionOn = ({ phrase, proposal }) => {
    const { synonym = proposal.links[0].concept, note = "" } = draftOf(phrase);
    return { phrase, decision: "synonym", ...placementFor("synonym", { synonym }), note };
  };
  const { saved, refused, isLatest } = await save(rows.map(decisionOn));
  const left = refused.length > 0 ? ` ${counted(refused.length, "other")} had just been judged by someone else.` : "";
  say(`Saved ${counted(saved.length, "variant")} as synonyms. One u takes them all back.${left}`);
  await Promise.all([goOn(rows.map((row) => row.phrase), isLatest), refreshProgress()]);
}

// What the reviewer had typed or picked for a decision is their work, so both ways of undoing give it back as a draft.

/** Withdraws the latest step of the trail, and gives those of its decisions that still stood. */
async function withdrawFromTrail() {
  const step = trail.read().at(-1);
  if (!step) throw new Error("you have nothing to undo in this browser. Your earlier decisions can be undone under Decided.");
  const { undone } = await send("undo", { decisions: step.map(({ phrase, time }) => ({ phrase, time })) });
  trail.write(trail.read().slice(0, -1));
  if (undone.length === 0) throw new Error(`nothing was undone: your decision on ${quoted(step[0].phrase)} has been withdrawn or overruled since.`);
  for (const { phrase, time, draft } of step) if (undone.some((line) => line.time === time)) changeDraft(phrase, draft);
  return undone;
}

async function withdrawShown(shown) {
  const { phrase } = shown;
  const { own } = shown.ballot;
  const { undone } = own ? await send("undo", { decisions: [{ phrase, time: own.time }] }) : { undone: [] };
  if (undone.length === 0) throw new Error(`nothing was undone: what holds for ${quoted(phrase)} is someone else’s decision.`);
  const others = (step) => step.filter((line) => line.time !== own.time);
  trail.write(trail.read().map(others).filter((step) => step.length > 0));
  const { label, parents } = planOf(shown);
  changeDraft(phrase, { note: own.note || undefined, ...(own.decision === "accept" && { label: label || undefined, parents }) });
  return undone;
}

/** Withdraws the reviewer's own latest decision or, where decisions are listed, theirs on the phrase on show. */
export async function undo(event) {
  if (!isServerReady() || !table.query) return;
  const { shown } = pane;
  const isOfShown = ["decided", "aside"].includes(table.query.view) ? table.rows.length > 0 : isQueueOfRows() && shown?.decision;
  if (isOfShown && !hasSeen(event)) return;
  isSaving = true;
  const undone = await (isOfShown ? withdrawShown(shown) : withdrawFromTrail()).finally(() => (isSaving = false));
  const [{ phrase, decision }] = undone;
  say(undone.length === 1 ? `Undid your ${quoted(decision)} on ${quoted(phrase)}.` : `Undid your ${counted(undone.length, "decision")}, from ${quoted(phrase)} on.`);
  await Promise.all([load(table.query, phrase), refreshProgress()]);
}
