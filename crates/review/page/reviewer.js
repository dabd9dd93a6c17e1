// Whose name the page records, and what this browser keeps for that person on this project.

/** What the server last said of itself and of the work so far. See `/api/progress`. */
export const progress = {};

/** A server that was started with another name is not overruled by one that was typed for an earlier server. */
const nameKey = () => JSON.stringify(["name", progress.project, progress.default_reviewer]);

/** Reads a value that the browser keeps. Where storage is forbidden or full, it lasts until the page is closed. */
const unstored = new Map();
function recall(key) {
  try {
    return unstored.get(key) ?? JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function keep(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}

let name;

/** The name that decisions are sent under. It is fixed when first known, so another tab cannot change it unseen. */
export function reviewer() {
  if (progress.project) name ??= recall(nameKey()) ?? progress.default_reviewer;
  return name ?? "";
}

/** Whether someone has typed or confirmed a name in this browser. */
export const hasGivenName = () => recall(nameKey()) !== null;

export function setReviewer(typed) {
  name = typed.trim().replace(/\s+/g, " ");
  keep(nameKey(), name);
}

export const isMine = (line) => line.reviewer.toLowerCase() === reviewer().toLowerCase();

/** A value that is kept for each reviewer, so that people who share a browser share neither notes nor undos. */
export function ownStore(what, empty) {
  const key = () => JSON.stringify([what, progress.project, reviewer().toLowerCase()]);
  return { read: () => recall(key()) ?? structuredClone(empty), write: (value) => keep(key(), value) };
}
