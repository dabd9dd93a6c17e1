// The tab, the filters and the phrase on show are kept in the address, so that a reload, Back and a bookmark have them.

export const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// Browsers refuse a page that rewrites its address too often, as a held arrow key would. So after this many writes in
// this many milliseconds, a move is written only once the key has come to rest.
const MOST_WRITES = 50;
const WINDOW = 10_000;
const REST = 350;

let lastKind;
let writtenAt = [];
let postponed;

/**
 * Writes the address. Back steps over a run of changes of one `kind`, such as moves by key or the letters of a search,
 * and stops at each change that has none. The kind "in place" never makes a step.
 */
export function writeAddress(state, kind) {
  const hash = `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
  const isStep = kind !== "in place" && (!kind || kind !== lastKind);
  const write = () => {
    postponed = null;
    writtenAt = [...writtenAt, performance.now()].slice(-MOST_WRITES);
    if (hash !== (location.hash || "#")) history[isStep ? "pushState" : "replaceState"](null, "", hash);
  };
  clearTimeout(postponed?.timer);
  if (isStep) postponed?.write();
  if (kind !== "in place") lastKind = kind;
  const isHeldKey = kind === "move" && !isStep && performance.now() - writtenAt.at(-MOST_WRITES) < WINDOW;
  if (isHeldKey) postponed = { write, timer: setTimeout(write, REST) };
  else write();
}

/** Calls `changed` when the user goes back or forward, or edits the address. */
export function watchAddress(changed) {
  window.onpopstate = () => {
    clearTimeout(postponed?.timer);
    postponed = lastKind = null;
    changed();
  };
}
