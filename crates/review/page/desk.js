// The page's entry point. It opens what the address names, wires the parts together, and keeps them up to date.

import { readAddress, watchAddress, writeAddress } from "./address.js";
import { showExport } from "./download.js";
import { checkedFilters, showFilters, typedFilters, watchFilters } from "./filters.js";
import { refreshProgress, showTabs, stateOfTab, tabs } from "./header.js";
import { isBusy } from "./judging.js";
import { attempt, showScreenfulButton } from "./keys.js";
import { showOutlook } from "./outlook.js";
import { find, say, setBanner } from "./parts.js";
import { progress, reviewer, setReviewer } from "./reviewer.js";
import { clear, extendOrReload, load, pane, releaseClaim, renewClaim, select, show } from "./selection.js";
import { isView, rowOf, table } from "./table.js";

const BAD_REQUEST = 400;
// These are in milliseconds.
const POLL_INTERVAL = 2000;
/** A reviewer who has touched nothing for this long is no longer at their rows. */
const IDLE_TIME = 5 * 60_000;

let lastActiveAt = performance.now();
/** Whether what the address names could not be opened, for a cause that may pass. */
let needsOpening = true;
let openings = 0;

/** The tab that an address names. One that names none of ours has the whole list. */
function tabOf({ view, queue }) {
  if (isView(view)) return { view };
  return tabs.some((tab) => queue && stateOfTab(tab).queue === queue) ? { queue } : {};
}

/** Shows what the address names, under the filters in the form. */
async function open({ wasChosen = true } = {}) {
  const address = readAddress();
  const tab = tabOf(address);
  const opening = ++openings;
  let query;
  showTabs(tab);
  needsOpening = false;
  try {
    query = { ...tab, ...(tab.view ? { search: address.search ?? "" } : checkedFilters()) };
    if (!progress.project) await refreshProgress();
    showTabs(tab);
    await load(query, address.at, { wasChosen });
    if (opening !== openings) return;
    setBanner("#filter-fault", null);
    find("#newer").hidden = true;
    if (address.near) {
      writeAddress({ ...readAddress(), near: address.near }, "in place");
      await show(address.near, { wasChosen });
    }
  } catch (error) {
    if (opening !== openings) return;
    const isFaultOfFilter = !query || error.status === BAD_REQUEST;
    needsOpening = !isFaultOfFilter;
    setBanner("#filter-fault", (isFaultOfFilter || error.status) && error.message);
    clear(isFaultOfFilter ? "Mend the filter to see its phrases." : "The phrases will come once the server answers.");
  }
}

function openAddress() {
  showFilters({ ...readAddress(), view: tabOf(readAddress()).view });
  return open();
}

/** Brings the counts and the claims up to date, and mends whatever an outage left undone. */
async function catchUp() {
  await refreshProgress();
  showTabs(tabOf(readAddress()));
  const isStale = table.query && progress.edition !== table.edition;
  find("#newer").hidden = !isStale;
  if (find("#status").classList.contains("outage")) say("the server is back. Look at the phrase on show, and go on.");
  if (find("#status").classList.contains("passing")) say("that is mended.");
  if (needsOpening) return open({ wasChosen: false });
  if (isBusy() || !table.query) return;
  const lacksDisputes = table.query.view === "disputes" && !table.query.search && table.rows.length === 0 && progress.disputed > 0;
  if (lacksDisputes) return open({ wasChosen: false });
  if (performance.now() - lastActiveAt < IDLE_TIME) await renewClaim();
  showScreenfulButton();
}

async function poll() {
  try {
    const hadFailed = find("#status").classList.contains("outage");
    if (!document.hidden) await catchUp();
    if (hadFailed && !document.hidden && !pane.shown && !isBusy()) await open({ wasChosen: false });
  } catch (error) {
    // The banner already tells of a server that does not answer.
    if (error.status) say(error.message, "error passing");
  }
  setTimeout(poll, POLL_INTERVAL);
}

for (const tab of tabs) {
  tab.onclick = ({ detail }) => {
    writeAddress({ ...stateOfTab(tab), ...typedFilters() });
    if (detail > 0) find("#evidence").focus({ preventScroll: true });
    openAddress();
  };
  tab.onkeydown = ({ key }) => {
    const offered = tabs.filter((other) => !other.hidden);
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step) offered.at((offered.indexOf(tab) + step) % offered.length).focus();
  };
}

watchFilters((name) => {
  const { at, near, ...before } = readAddress();
  const state = { ...tabOf(before), ...typedFilters() };
  if (String(new URLSearchParams(state)) === String(new URLSearchParams(before))) return;
  writeAddress(state, name && `typing ${name}`);
  open();
});
watchAddress(openAddress);

find("tbody").onclick = ({ target }) => {
  const row = rowOf(target.closest("tr"));
  if (target.matches("input")) showScreenfulButton();
  else if (row && !isBusy()) attempt(() => select(row, { kind: null, wasChosen: true }));
};
find("#list").onscroll = () => {
  table.changedAt = performance.now();
  showScreenfulButton();
};
find("#whose button").onclick = () => {
  setReviewer(reviewer());
  find("#whose").hidden = true;
};
find("#newer button").onclick = () => open();
find("#earlier").onclick = () => attempt(() => extendOrReload("earlier"));
find("#more").onclick = () => attempt(() => extendOrReload("more"));
new IntersectionObserver(([more]) => more.isIntersecting && find("#more").click()).observe(find("#more"));

const nameField = find("#name-dialog input");
function showName() {
  nameField.value = reviewer();
  nameField.select();
}
const ON_OPENING = { "outlook-dialog": showOutlook, "export-dialog": showExport, "name-dialog": showName };
for (const opener of document.querySelectorAll("[data-opens]")) {
  opener.onclick = () => {
    find(`#${opener.dataset.opens}`).showModal();
    ON_OPENING[opener.dataset.opens]?.();
  };
}
for (const closer of document.querySelectorAll("[data-closes]")) closer.onclick = () => closer.closest("dialog").close();
find("#name-dialog form").onsubmit = async (event) => {
  event.preventDefault();
  if (!nameField.value.trim() || !progress.project || isBusy()) return;
  await releaseClaim();
  setReviewer(nameField.value);
  find("#name-dialog").close();
  say(`Your decisions are now recorded as ${reviewer()}.`);
  // The place that the last name had reached means nothing for this one.
  writeAddress({ ...readAddress(), at: null, near: null }, "in place");
  attempt(() => Promise.all([open(), refreshProgress()]));
};
for (const kind of ["keydown", "pointerdown"]) addEventListener(kind, () => (lastActiveAt = performance.now()));

addEventListener("pagehide", releaseClaim);

await openAddress();
setTimeout(poll, POLL_INTERVAL);
