// The top of the page: the tabs, the reviewer's name and the counts.

import { ask } from "./connection.js";
import { fill, find, make, thousands } from "./parts.js";
import { hasGivenName, progress, reviewer } from "./reviewer.js";

export const tabs = [...document.querySelectorAll("[role=tab]")];

/** What a tab adds to the address. */
export const stateOfTab = (tab) => Object.fromEntries(new URLSearchParams(tab.dataset.tab));

export function tallies() {
  return Object.entries(progress.counts).map(([name, count]) => make(`span.${name.split(" ")[0]}`, make("b", thousands(count)), ` ${name} `));
}

/** Marks the tab of an address, and hides those that this project has no use for. */
export function showTabs({ view, queue }) {
  for (const tab of tabs) {
    const own = stateOfTab(tab);
    const isCurrent = own.view === view && own.queue === queue;
    const hasUse = own.queue ? progress.has_queues : own.view !== "disputes" || progress.opinions?.count > 1 || progress.disputed > 0;
    Object.assign(tab, { ariaSelected: isCurrent, hidden: !hasUse && !isCurrent, tabIndex: isCurrent ? 0 : -1 });
  }
}

export async function refreshProgress() {
  Object.assign(progress, await ask("progress"));
  find("#reviewer b").textContent = reviewer() || "nobody";
  find("#whose b").textContent = reviewer();
  find("#whose").hidden = progress.opinions.count === 1 || hasGivenName();
  find("#dispute-count").textContent = progress.disputed > 0 ? `(${thousands(progress.disputed)})` : "";
  fill(find("#counts"), tallies());
}
