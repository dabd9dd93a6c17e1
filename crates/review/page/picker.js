// The type-ahead over the whole lexicon, in which a reviewer picks a concept.

import { ask } from "./connection.js";
import { asSentence, fill, find, make, quoted } from "./parts.js";
import { conceptName, pathOf, synonymsOf } from "./placement.js";

/** Enter takes a concept that was not typed in full only once it has been on show for this many milliseconds. */
const READING_TIME = 350;

/** A search that takes longer than this is waiting for the index. */
const PATIENCE = 800;

const dialog = find("#picker");
const field = dialog.querySelector("input");

/** The concepts on offer, the `text` that they answer, when they were drawn, and which is `active`. */
let offer;
/** What the picker was opened with. */
let purpose;
let latestSearch = Promise.resolve();

function hint(text, kind = "") {
  Object.assign(find("#picker-hint"), { textContent: text, className: kind });
}

function highlight(place) {
  offer.active = Math.max(0, Math.min(place, offer.concepts.length - 1));
  const options = [...find("#options").children];
  options.forEach((option, other) => (option.ariaSelected = other === offer.active));
  options[offer.active]?.scrollIntoView({ block: "nearest" });
  if (options.length > 0) field.setAttribute("aria-activedescendant", options[offer.active].id);
  else field.removeAttribute("aria-activedescendant");
}

function draw(text, concepts) {
  offer = { text, concepts, drawnAt: performance.now() };
  const option = (concept, place) => {
    const matched = concept.matched && concept.matched !== concept.label && make("small", ` as ${quoted(concept.matched)}`);
    const element = make("li", conceptName(concept), matched, pathOf(concept), synonymsOf(concept, 8));
    return Object.assign(element, { role: "option", id: `option-${place}`, onclick: (event) => choose(concept, event) });
  };
  fill(find("#options"), concepts.map(option));
  find("#options").hidden = concepts.length === 0;
  field.ariaExpanded = concepts.length > 0;
  highlight(0);
  if (concepts.length > 0) hint(purpose.hint);
  else hint(text ? `No known concept is like ${quoted(text)}.` : "Type to search the whole lexicon.", text && "error");
}

async function search() {
  const text = field.value.trim();
  const waiting = setTimeout(hint, PATIENCE, "The server is still indexing the lexicon. One of UMLS’s size takes half a minute.");
  try {
    const concepts = text ? await ask("concepts", { text }, { isSlow: true }) : purpose.suggested;
    if (text === field.value.trim()) draw(text, concepts);
  } catch (error) {
    hint(asSentence(error.message), "error");
  } finally {
    clearTimeout(waiting);
  }
}

/** The picker stays open, and keeps the keyboard, until the choice has been taken. */
async function choose(concept, event) {
  if (purpose.isChoosing) return;
  const chosenFor = Object.assign(purpose, { isChoosing: true });
  try {
    await chosenFor.take(concept, { adds: event.shiftKey });
    if (purpose === chosenFor) dialog.close();
  } catch (error) {
    hint(asSentence(error.message), "error");
  } finally {
    chosenFor.isChoosing = false;
  }
}

async function enter(event) {
  const text = field.value.trim();
  await latestSearch;
  if (!dialog.open || offer.text !== text || field.value.trim() !== text) return;
  const concept = offer.concepts[offer.active];
  const wasTypedInFull = concept?.is_exact && offer.concepts.filter((other) => other.is_exact).length === 1;
  // With nothing typed, the first on offer is the one that the pane was showing.
  const wasSeen = text ? event.timeStamp - offer.drawnAt > READING_TIME : purpose.isFirstOnShow || offer.active > 0;
  if (concept && (wasTypedInFull || wasSeen || offer.wasBrowsed)) await choose(concept, event);
  else if (concept) {
    offer.wasBrowsed = !text;
    hint("Nothing is taken yet. Check the marked concept, and press Enter again.", "error");
  }
}

field.oninput = () => (latestSearch = search());
field.onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    offer.wasBrowsed = true;
    highlight(offer.active + step);
  } else if (event.key === "Enter" && !event.isComposing) {
    if (!event.repeat) enter(event);
  } else return;
  event.preventDefault();
};

/**
 * Opens the picker. It offers `suggested` until something is typed, and `isFirstOnShow` says that the pane names the
 * first of those. `take` is given the concept, and may throw to refuse it.
 */
export function pick(wanted) {
  const isFirstOfItsId = (concept, place, all) => all.findIndex((other) => other.id === concept.id && other.label === concept.label) === place;
  purpose = { ...wanted, suggested: wanted.suggested.filter(isFirstOfItsId) };
  find("#picker-title").textContent = wanted.title;
  field.value = "";
  dialog.showModal();
  field.focus();
  draw("", purpose.suggested);
}
