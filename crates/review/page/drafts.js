// What a reviewer has typed or picked for a phrase that they have not yet judged. It outlasts a move and a reload.

import { ownStore } from "./reviewer.js";

/** By phrase: a `note`, a `label`, the `parents`, the concept that it is a `synonym` of, and `isUnticked`. Each may be missing. */
export const drafts = ownStore("drafts", {});

export function draftOf(phrase) {
  const all = drafts.read();
  return Object.hasOwn(all, phrase) ? all[phrase] : {};
}

/** A part that is set to undefined is dropped. */
export function changeDraft(phrase, changes) {
  const parts = Object.entries({ ...draftOf(phrase), ...changes }).filter(([, value]) => value !== undefined);
  const all = { ...drafts.read(), [phrase]: Object.fromEntries(parts) };
  if (parts.length === 0) delete all[phrase];
  drafts.write(all);
}

export function dropDrafts(phrases) {
  const all = drafts.read();
  for (const phrase of phrases) delete all[phrase];
  drafts.write(all);
}
