#!/usr/bin/env python3
"""Plays reviewers who accept just the hidden terms, and compares the estimate of the good rows left with the truth.

usage: cargo build --release --bins --example outlook -p medphrase -p medphrase-stopping
       scripts/benchmark_stopping.py [WORK]
"""

import csv
import itertools
import json
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import BINARY, CORPUS, HIDDEN_TERMS, KNOWN, SPLIT, list_of, run

OUTLOOK = BINARY.parent / "examples/outlook"
BENCHMARK = runpy.run_path(str(HIDDEN_TERMS))
HIDDEN = {tuple(line.split()) for line in BENCHMARK["lines"](SPLIT / "hidden.txt.gz")}
DEPTHS = (100, 300, 1000, 2000, 5000, 10_000, 30_000, 100_000)
BEFORE_RERUN = 2000


def is_hidden(phrase: str) -> bool:
    return BENCHMARK["key"](phrase) in HIDDEN


def listed(work: Path) -> list[str]:
    return list(itertools.islice(BENCHMARK["phrases"](list_of(work)), 4 * max(DEPTHS)))


def judge(phrases: list[str], decisions: Path) -> None:
    with decisions.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(["phrase", "decision", "synonym_of", "reviewer", "time", "note"])
        for phrase in phrases:
            verdict = "accept" if is_hidden(phrase) else "malformed"
            writer.writerow([phrase, verdict, "", "simulated", "2020-01-01T00:00:00Z", ""])


def compare(name: str, work: Path, rows: list[str], judged: list[str], decisions: Path) -> None:
    judge(judged, decisions)
    answer = subprocess.run([OUTLOOK, work, decisions], capture_output=True, text=True, check=True)
    estimate = json.loads(answer.stdout)["estimate"]
    if estimate is None:
        print(f"| {name} | No estimate | | | | {answer.stderr.strip()} |", flush=True)
        return
    seen = set(judged)
    left = itertools.islice((phrase for phrase in rows if phrase not in seen), estimate["rows_left"])
    cells = "{rows_left:,} | {good_left:,} | {low:,} to {high:,}".format(**estimate)
    print(f"| {name} | {cells} | {sum(map(is_hidden, left)):,} | {answer.stderr.strip()} |", flush=True)


def mine(work: Path, decisions: Path) -> list[str]:
    run(work, CORPUS, "--lexicon", KNOWN, "--link-rows", "0", "--decisions", decisions)
    return listed(work)


def before_rerun(work: Path, rows: list[str], decisions: Path) -> None:
    for depth in DEPTHS:
        compare(f"The first {depth:,}", work, rows, rows[:depth], decisions)
    compare("Every third of the first 3,000", work, rows, rows[:3000:3], decisions)
    compare("Every 100th of the first 50,000", work, rows, rows[:50_000:100], decisions)


def after_rerun(work: Path, rows: list[str], judged: list[str], decisions: Path) -> None:
    name = f"The first {len(judged):,}, then a run"
    compare(name, work, rows, judged, decisions)
    compare(f"{name}, then 1,000 more", work, rows, judged + rows[:1000], decisions)


def main(work: str = "") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, decisions = Path(work or Path(scratch, "work")), Path(scratch, "decisions.tsv")
        rows = mine(folder, decisions)
        print("| Judged | Rows left | Estimate | Range | True | Seconds |\n|---|---|---|---|---|---|")
        before_rerun(folder, rows, decisions)
        judge(judged := rows[:BEFORE_RERUN], decisions)
        after_rerun(folder, mine(folder, decisions), judged, decisions)


if __name__ == "__main__":
    main(*sys.argv[1:])
