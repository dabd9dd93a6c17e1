// The dialog "Export", which downloads what `medphrase export` would write.

import { request } from "./connection.js";
import { asSentence, counted, fill, find, make } from "./parts.js";
import { table } from "./table.js";

const SHEETS = ["xlsx", "csv", "tsv", "jsonl"];
/** How long a browser is given to start saving a file, in milliseconds. */
const SAVING_TIME = 60_000;

const form = find("#export-dialog form");
const result = find("#export-result");
const { format, first_id, top } = form.elements;

const isSheet = () => SHEETS.includes(format.value);

const isDisputes = () => table.query?.view === "disputes";

export function showExport() {
  const showField = (field, isShown) => (field.disabled = field.closest("label").hidden = !isShown);
  showField(top, isSheet());
  showField(first_id, !isSheet() && format.value !== "lexicon");
  const rows = isDisputes() ? "the disputes with their votes" : table.query?.view ? "the whole list’s phrases that await you" : "the phrases that await you in this tab, under its filters";
  find("#export-scope").textContent = isSheet()
    ? `It holds ${rows}. Read it back with “medphrase import”.`
    : "It holds everything that is decided, whatever the tab. Phrases that lack a vote or are disputed are left out. A term keeps the id that it was first given.";
  fill(result);
}

async function download() {
  const wanted = isSheet() ? { top: Number(top.value), disputes: isDisputes() } : { first_id: first_id.value };
  const filter = isSheet() && table.query && !table.query.view ? table.query : {};
  const response = await request("export", filter, { body: { format: format.value, ...wanted }, isSlow: true });
  const summary = new URLSearchParams(response.headers.get("X-MedPhrase-Export"));
  const link = Object.assign(make("a"), { href: URL.createObjectURL(await response.blob()), download: summary.get("name") });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), SAVING_TIME);
  const noun = isSheet() ? "phrase" : format.value === "sssom" ? "mapping" : "accepted term";
  const synonyms = Number(summary.get("synonyms"));
  return [
    make("p", `${summary.get("name")} has ${counted(Number(summary.get("rows")), noun)}`, synonyms > 0 && ` and ${counted(synonyms, "synonym")}`, "."),
    summary.getAll("remark").map((remark) => make("p", asSentence(remark))),
  ];
}

format.onchange = showExport;
form.onsubmit = async (event) => {
  event.preventDefault();
  fill(result, make("p", "Writing it…"));
  fill(result, await download().catch((error) => make("p.error", asSentence(error.message))));
};
