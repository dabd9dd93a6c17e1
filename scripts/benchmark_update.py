#!/usr/bin/env python3
"""Times a 1% update of a generated corpus beside a fresh run, and says how much of the list's top stays there.

usage: cargo build --release && scripts/benchmark_update.py FOLDER [TIMES=10]

The generated corpus stays in FOLDER. The steadiness of the list is also measured on the real corpus.
"""

import gzip
import itertools
import re
import sys
import tempfile
from pathlib import Path

from harness import CORPUS, KNOWN, generated, gzip_seconds, list_of, print_table, run, stages

REVIEWED_ROWS = 10_000
ROWS_AFTERWARDS = 12_000
# One in a hundred of the real corpus's records.
UPDATE_RECORDS = 1_360


def first_phrases(work: Path, rows: int) -> set[str]:
    with list_of(work).open(encoding="utf-8") as lines:
        place = next(lines).split("\t").index("phrase")
        return {line.split("\t")[place] for line in itertools.islice(lines, rows)}


def print_steadiness(name: str, before: set[str], work: Path) -> None:
    share = len(before & first_phrases(work, ROWS_AFTERWARDS)) / len(before)
    print(f"{name}: {share:.1%} of the first {REVIEWED_ROWS:,} rows are within the first {ROWS_AFTERWARDS:,}.")


def update_generated(folder: Path, times: int, work: Path) -> None:
    corpus = generated(folder, times)
    flags = [*corpus.lexicon, "--memory", "4G"]
    fresh = run(work, corpus.baseline, *flags).seconds
    fresh_stages, before = stages(work), first_phrases(work, REVIEWED_ROWS)
    unzipping = gzip_seconds(corpus.baseline, corpus.updates)
    update = run(work, corpus.baseline, corpus.updates, *flags).seconds
    rows = [(f"`{name}`", fresh_stages[name]["seconds"], stage["seconds"]) for name, stage in stages(work).items()]
    rows.append(("Whole", fresh, update))
    print_table(
        "Stage | Fresh, seconds | Update, seconds | Update, times `gzip -dc`",
        [[name, f"{first:.1f}", f"{second:.1f}", f"{second / unzipping:.2f}"] for name, first, second in rows],
    )
    print(f"A rerun with nothing changed: {run(work, corpus.baseline, corpus.updates, *flags).seconds:.2f} s")
    print_steadiness("Generated", before, work)


def update_real(scratch: Path) -> None:
    """The last 1% of the corpus's records are held back at first."""
    *earlier, last = sorted(CORPUS.glob("*.xml.gz"))
    records = re.findall(r"<PubmedArticle>.*?</PubmedArticle>", gzip.decompress(last.read_bytes()).decode(), re.DOTALL)
    rest, update, work = scratch / "rest.xml", scratch / "update.xml", scratch / "real"
    for file, part in ((rest, records[:-UPDATE_RECORDS]), (update, records[-UPDATE_RECORDS:])):
        file.write_text(f"<PubmedArticleSet>{''.join(part)}</PubmedArticleSet>", encoding="utf-8")
    run(work, *earlier, rest, "--lexicon", KNOWN, "--link-rows", 0)
    before = first_phrases(work, REVIEWED_ROWS)
    run(work, *earlier, rest, update, "--lexicon", KNOWN, "--link-rows", 0)
    print_steadiness("The corpus", before, work)


def main(folder: str, times: str = "10") -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        update_generated(Path(folder), int(times), Path(scratch, "work"))
        update_real(Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
