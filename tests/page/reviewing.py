"""An invented project to review, and the steps that a reviewer takes on the page."""

import csv
import json

from harness import BINARY, SAMPLE, list_of, output, run
from playwright.sync_api import expect

ODD = 'β-cells said "=1+1" <script>alert(1)</script> <img src=x> of the SEPT2 gene.'
HUES = ["red", "blue", "green", "grey", "pink", "brown", "teal", "gold", "olive", "coral", "plum", "rust", "lime"]
COLOURS = [shade + hue for shade in ("", "pale", "deep", "soft") for hue in HUES]
CONCEPTS = [
    ("EX:1", "disorder", None, []),
    ("EX:2", "fever", "EX:1", ["pyrexia"]),
    ("EX:3", "lagoon fever", "EX:2", ["marsh ague", "brackish pyrexia"]),
    ("EX:4", "velvet rash", "EX:1", []),
    ("EX:5", "KB42 receptor", None, []),
    *((f"EX:{100 + n}", f"{colour} spot fever", "EX:2", []) for n, colour in enumerate(COLOURS)),
    *((f"EX:{200 + n}", f"{colour} stone pain", "EX:1", []) for n, colour in enumerate(COLOURS)),
]
# Each is in three records without a year.
UNDATED = [
    "We saw acute lagoon fever.",
    "We saw paediatric haemorrhagic glow.",
    "We saw the QX-13 ligand.",
    "We saw the KB-42 receptor.",
    "We saw distal amber reflex (DAR) there.",
    *(f"We saw {colour} spot fever. We saw {colour} stone pain. We saw {colour}spot fever." for colour in COLOURS),
]
# Playwright's own routes miss some of the requests that follow closely on them.
HOLD_REQUESTS = """() => {
  const [send, released] = [window.fetch, new Promise((resolve) => (window.release = resolve))];
  window.fetch = (...request) => released.then(() => send(...request));
}"""
# It ends once the phrase on show, and the rows, have been on screen for some milliseconds.
READ = """async (time) => {
  const [pane, rows] = ["#evidence", "tbody"].map((selector) => document.querySelector(selector));
  const state = () => [pane.firstChild, rows.firstChild, document.querySelector("#list").scrollTop];
  for (;;) {
    const before = state();
    for (const wait of [requestAnimationFrame, requestAnimationFrame, (then) => setTimeout(then, time)]) {
      await new Promise((resolve) => wait.call(window, () => resolve()));
    }
    if (pane.ariaBusy === "false" && state().every((part, place) => part === before[place])) return;
  }
}"""


def mine(folder, work=None, *more):
    stanzas = (
        f"[Term]\nid: {id}\nname: {name}\n"
        + (f"is_a: {parent}\n" if parent else "")
        + "".join(f'synonym: "{synonym}" EXACT []\n' for synonym in synonyms)
        for id, name, parent, synonyms in CONCEPTS
    )
    records = [{"title": f"Case {n}.", "abstract": text} for n, text in enumerate(UNDATED * 3)]
    # Its one record has a heading, and holds the phrase in four sentences.
    once = " ".join(f"The copper lantern sign was {word}." for word in ("seen", "faint", "gone", "back"))
    records += [{"title": "One.", "abstract": once, "year": 2001, "mesh": ["Lanterns"]}]
    records += [{"title": f"Sign {n}.", "abstract": f"A copper lantern sign came on day {n}."} for n in (1, 2)]
    if not work:
        (folder / "known.obo").write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
        (folder / "more.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        (folder / "odd.txt").write_text(f"{ODD}\n" * 3, encoding="utf-8")
    inputs = [SAMPLE, folder / "more.jsonl", folder / "odd.txt", *more]
    run(work or folder / "work", *inputs, "--lexicon", folder / "known.obo")


def table(path):
    with path.open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def phrases(work):
    return [row["phrase"] for row in table(list_of(work))]


def lines(work):
    """The decisions in the file, each under the header that holds for it."""
    path, found = work.with_name("work-decisions.tsv"), []
    for cells in (line.split("\t") for line in path.read_text().splitlines()) if path.exists() else []:
        if cells[0] == "phrase":
            header = cells
        elif cells[1] not in ("id", "team"):
            found.append(dict(zip(header, cells, strict=True)))
    return found


def decisions(work, *fields):
    return [tuple(line.get(field, "") for field in ("phrase", "decision", *fields)) for line in lines(work)]


def judged_elsewhere(work, reviewer, decision, *judged):
    sheet = work.with_name("sheet.tsv")
    sheet.write_text("phrase\tdecision\n" + "".join(f"{phrase}\t{decision}\n" for phrase in judged))
    output(BINARY, "import", sheet, "--work", work, "--reviewer", reviewer)


def shows(page, phrase):
    expect(page.locator("tr[aria-selected=true] .phrase")).to_have_text(phrase)
    expect(page.locator("#evidence h2")).to_contain_text(phrase)


def says(page, text):
    expect(page.locator("#status")).to_contain_text(text)


def read(page, milliseconds=500):
    page.evaluate(READ, milliseconds)


def press(page, key, phrase):
    """Presses a key as a reviewer would who has read the phrase."""
    shows(page, phrase)
    read(page)
    page.keyboard.press(key)


def open_at(page, url, phrase):
    page.goto(f"{url}#at={phrase}")
    shows(page, phrase)


def go_to(page, tab):
    page.get_by_role("tab", name=tab).click()
    expect(page.get_by_role("tab", name=tab)).to_have_attribute("aria-selected", "true")


def rename(page, name):
    page.locator("#reviewer").click()
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator("#reviewer")).to_have_text(f"Recording as {name}")
