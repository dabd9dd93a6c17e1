// The search and the filters: their form, and what may be typed into it.

import { ask } from "./connection.js";
import { fill, find, quoted } from "./parts.js";

const TYPING_PAUSE = 200;
const form = find("#filters");
const fields = [...form.querySelectorAll("[name]")];
const RANGES = [
  ["from_year", "to_year"],
  ["min_count", "max_count"],
  ["min_words", "max_words"],
];

const isYear = (field) => field.name.endsWith("_year") || field.name === "since";

/** The filters that are filled in, as they were typed. */
export function typedFilters() {
  const filled = fields.filter((field) => (field.type === "checkbox" ? field.checked : field.value.trim()));
  return Object.fromEntries(filled.map((field) => [field.name, field.value]));
}

/** The filters as the server takes them. If one makes no sense, the error says which and why. */
export function checkedFilters() {
  const filters = typedFilters();
  const refuse = (field, fault) => {
    field.ariaInvalid = true;
    find("#more-filters").ariaExpanded = true;
    throw new Error(`${field.ariaLabel} ${fault}.`);
  };
  for (const field of fields) field.ariaInvalid = null;
  for (const field of fields.filter((field) => field.inputMode === "numeric" && field.name in filters)) {
    const digits = field.value.trim().replace(/(?<=\d)[, ](?=\d{3}\b)/g, "");
    if (isYear(field) && !/^\d{4}$/.test(digits)) refuse(field, `must be a year such as 2020, not ${quoted(field.value)}`);
    if (!/^\d{1,15}$/.test(digits)) refuse(field, `must be a whole number such as 3, not ${quoted(field.value)}`);
    filters[field.name] = digits;
  }
  for (const [least, most] of RANGES) {
    if (Number(filters[least]) > Number(filters[most])) {
      refuse(form.elements[least], `is above ${quoted(form.elements[most].ariaLabel)}, so no phrase can match`);
    }
  }
  return filters;
}

function showSummary() {
  const count = Object.keys(typedFilters()).filter((name) => name !== "search").length;
  find("#more-filters").textContent = count ? `Filters (${count})` : "Filters";
  find("#one-word").checked = form.elements.max_words.value.trim() === "1";
}

/** Fills the form from an address. Tables of decisions can only be searched. */
export function showFilters(state) {
  for (const field of fields) {
    if (field.type === "checkbox") field.checked = field.name in state && state[field.name] !== "false";
    else field.value = state[field.name] ?? "";
  }
  find("#filter-fields").disabled = Boolean(state.view);
  showSummary();
}

/** Calls `changed` with the name of the field, whenever the user has changed a filter. */
export function watchFilters(changed) {
  let timer;
  const apply = (field) => {
    clearTimeout(timer);
    showSummary();
    changed(field.name);
  };
  form.oninput = async ({ target }) => {
    clearTimeout(timer);
    if (target.id === "one-word") form.elements.max_words.value = target.checked ? "1" : "";
    if (target.type === "checkbox") return apply(target);
    // Half a year or half a heading is no fault yet, so it waits for Enter.
    if (isYear(target) && /^\d{1,3}$/.test(target.value)) return;
    if (target.name === "heading" && target.value) {
      const headings = await ask("headings", { text: target.value }).catch(() => []);
      fill(find("#headings"), headings.map((heading) => new Option("", heading)));
      if (!headings.includes(target.value)) return;
    }
    timer = setTimeout(apply, TYPING_PAUSE, target);
  };
  form.onchange = ({ target }) => apply(target);
  form.onsubmit = (event) => event.preventDefault();
  find("#more-filters").onclick = ({ target }) => (target.ariaExpanded = target.ariaExpanded !== "true");
  find("#clear-filters").onclick = ({ target }) => {
    showFilters({});
    apply(target);
  };
}
