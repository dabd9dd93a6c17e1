// What each key and each button below the evidence does, and the pane that they act on.

import { changeDraft, draftOf } from "./drafts.js";
import { evidence } from "./evidence.js";
import { tabs } from "./header.js";
import { acceptScreenful, decide, hasSeen, isBusy, isLocked, isMuted, mayJudge, mayOpenField, screenful, undo, unmute } from "./judging.js";
import { counted, fill, find, quoted, say } from "./parts.js";
import { pick } from "./picker.js";
import { conceptOf, noteOf, planOf } from "./placement.js";
import { move, pane, visit } from "./selection.js";
import { drawTable, elementOf, isVariantsTab, table } from "./table.js";

const note = find("#note");
const button = (key) => find(`[data-key=${key}]`);

/** Runs an action, and shows its error. A failure that had no answer is taken back when the server returns. */
export async function attempt(action) {
  try {
    await (await action())?.sequel;
  } catch (error) {
    say(error.message, error.isOutage ? "error outage" : "error");
  }
}

export function showScreenfulButton() {
  button("v").hidden = !isVariantsTab();
  button("v").firstChild.textContent = `Accept ${counted(screenful().length, "variant")}`;
}

function showButtons(shown) {
  const isOpen = shown && !shown.dossier?.known && !isLocked(shown);
  const plan = shown && planOf(shown);
  for (const key of "asmod") button(key).disabled = !isOpen;
  button("y").disabled = !isOpen || !plan.agreesTo;
  button("y").firstChild.textContent = { synonym: "Agree: synonym", accept: "Agree: new" }[plan?.agreesTo] ?? "Agree";
  button("x").hidden = !shown || !isLocked(shown);
  showScreenfulButton();
}

function edit(changes) {
  if (!pane.shown) return;
  changeDraft(pane.shown.phrase, changes);
  note.value = "";
  pane.draw(pane.shown);
  drawTable();
  find("#evidence").focus({ preventScroll: true });
  if (changes.synonym) say(`You picked ${quoted(changes.synonym.label)}. Press y to save the synonym.`);
  else if (changes.parents) say("Press a to accept it with the parents on show.");
}

function type(changes) {
  if (!pane.shown) return;
  changeDraft(pane.shown.phrase, changes);
  showButtons(pane.shown);
}

pane.draw = (shown) => {
  const actions = { edit, type, open: (phrase) => attempt(() => visit(phrase)), pickParent: () => pane.shown && pickParent() };
  fill(find("#evidence"), shown && evidence(shown, actions));
  // What was typed into the note while this phrase was on its way is meant for it.
  if (shown && note.value) changeDraft(shown.phrase, { note: [noteOf(shown), note.value].filter(Boolean).join(" ") });
  if (shown) note.value = noteOf(shown);
  showButtons(shown);
};
note.oninput = () => pane.shown && type({ note: note.value === noteOf(pane.shown, {}) ? undefined : note.value });

/** The concepts that the pane names, for the picker to offer before anything is typed. */
function conceptsOnShow(shown) {
  const linked = (shown.dossier?.proposal?.links ?? []).map(({ concept }) => conceptOf(shown, concept.id, concept.label));
  return [...linked, ...(shown.dossier?.nearest ?? []).map(({ id, term }) => conceptOf(shown, id, term))];
}

/** Opens the picker for the phrase on show. `take` is called only while that is still the one. */
function pickFor(shown, first, wanted) {
  const take = (concept, how) => {
    if (pane.shown?.phrase !== shown.phrase || isLocked(pane.shown)) throw new Error("this phrase has changed. Press Esc to see it.");
    return wanted.take(concept, how);
  };
  // A dialog hands the focus back as it closes. With nothing to hand it to, its hidden field would swallow the next keys.
  find("#evidence").focus({ preventScroll: true });
  pick({ ...wanted, take, suggested: [...first, ...conceptsOnShow(shown)], isFirstOnShow: first.length > 0 });
}

function pickSynonym() {
  const { shown } = pane;
  const { synonym } = planOf(shown);
  pickFor(shown, synonym ? [synonym] : [], {
    title: `${quoted(shown.phrase)} is a synonym of…`,
    hint: "Enter saves the marked concept.",
    take: async (concept) => {
      if (!hasSeen({ timeStamp: performance.now() })) throw new Error("nothing is saved yet. Press Enter again.");
      changeDraft(shown.phrase, { synonym: concept });
      const saved = await decide("synonym");
      attempt(() => saved);
    },
  });
}

function pickParent() {
  const { shown } = pane;
  const { parents } = planOf(shown);
  pickFor(shown, parents, {
    title: `${quoted(shown.phrase)} belongs under…`,
    hint: "Enter makes the marked concept its parent. Shift+Enter adds it to the parents.",
    take: (concept, { adds }) => edit({ parents: [...parents.filter((kept) => adds && kept.id !== concept.id), concept], synonym: undefined }),
  });
}

/** A decision that would throw away a picked synonym is refused, so that no pick is lost to a slip. */
const judge = (decision) => (event) => {
  if (!mayJudge(event)) return;
  const picked = draftOf(pane.shown.phrase).synonym;
  if (decision === "accept" && planOf(pane.shown).isContested) return say("the votes name different parents or labels. Take one of the votes, or give your own.", "error");
  if (!picked) return decide(decision);
  say(`You picked ${quoted(picked.label)} for it. Press y to save that synonym, or Esc to drop the pick.`, "error");
};

function agree(event) {
  if (!mayJudge(event)) return;
  const { agreesTo } = planOf(pane.shown);
  if (agreesTo === "accept") return judge(agreesTo)(event);
  return agreesTo ? decide(agreesTo) : say("nothing is proposed for this phrase, so choose a decision.", "error");
}

function unlock(event) {
  if (!hasSeen(event) || !isLocked(pane.shown)) return;
  pane.shown.isUnlocked = true;
  showButtons(pane.shown);
  say(`Your next decision on ${quoted(pane.shown.phrase)} will hold in place of the others’.`);
}

function editLabel() {
  const label = mayOpenField() && find("#label");
  if (!label) return;
  label.value ||= pane.shown.phrase;
  label.focus();
}

/** A key that is held down does these once. */
const ACTIONS = {
  a: judge("accept"),
  m: judge("malformed"),
  o: judge("out of scope"),
  d: judge("unsure"),
  y: agree,
  s: () => mayOpenField() && pickSynonym(),
  p: () => mayOpenField() && pickParent(),
  l: editLabel,
  x: unlock,
  v: acceptScreenful,
  u: undo,
  t: () => table.selected && elementOf(table.selected).querySelector("input")?.click(),
  n: () => note.focus(),
  "/": () => find("[name=search]").select(),
  "?": () => find("[data-opens=help-dialog]").click(),
  Escape: () => pane.shown && draftOf(pane.shown.phrase).synonym && edit({ synonym: undefined }),
};
const STEPS = { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };

document.onkeydown = (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || find("dialog[open]")) return;
  const tab = /^[1-9]$/.test(key) && tabs.filter((tab) => !tab.hidden)[key - 1];
  if (event.target.matches("input:not([type=checkbox])")) {
    if (key !== "Escape" && key !== "Enter") return;
    find("#evidence").focus({ preventScroll: true });
  } else if (key === "Escape" && isMuted(event)) {
    unmute();
  } else if (key in STEPS) {
    if (key.length > 1) unmute();
    if (!isBusy() && table.rows.length > 0) attempt(() => move(STEPS[key]));
  } else if (isMuted(event)) {
    if (key.length > 1) return;
  } else if (key in ACTIONS) {
    if (!event.repeat) attempt(() => ACTIONS[key](event));
  } else if (tab) {
    tab.click();
  } else return;
  event.preventDefault();
};

addEventListener("pointerdown", unmute);
for (const control of document.querySelectorAll("[data-key]")) {
  control.onclick = (event) => {
    // A button that kept the focus would take Space or Enter for the next row.
    find("#evidence").focus({ preventScroll: true });
    const isFirstClick = event.detail <= 1;
    if (isFirstClick && !isMuted(event)) attempt(() => ACTIONS[control.dataset.key](event));
  };
}
