#!/usr/bin/env python3
"""Measures how finely a run is cut: what a kill loses on the corpus, and the largest job of a cluster's plan.

usage: cargo build --release && scripts/benchmark_tasks.py FOLDER [KILLS=9] [TIMES=10]

The plan is for a generated corpus, which stays in FOLDER. Its jobs run one after another, each on all cores.
"""

import json
import os
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from harness import BINARY, CORPUS, KNOWN, Argument, generated, killed_run, measure, output, print_table, run

SHARES = 32


def print_kills(kills: int) -> None:
    """What is done twice is the time before the kill and after it, less that of a run that is left alone."""
    flags: list[Argument] = [CORPUS, "--lexicon", KNOWN]
    with tempfile.TemporaryDirectory() as work:
        whole = run(Path(work), *flags).seconds
    rows = []
    for kill in range(1, kills + 1):
        with tempfile.TemporaryDirectory() as work:
            before = whole * kill / (kills + 1)
            if killed_run(before, Path(work), *flags):
                after = run(Path(work), *flags).seconds
                rows.append([f"{before:.1f}", f"{after:.1f}", f"{(before + after) / whole - 1:.0%}"])
    print(f"A whole run takes {whole:.1f} seconds.")
    print_table("Killed after, seconds | The rest, seconds | Done twice", rows)


def print_jobs(folder: Path, times: int) -> None:
    corpus = generated(folder, times)
    by_step: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory(dir=folder) as work:
        flags = ["--work", work, "--config", os.devnull, "--memory", "4G", "--shares", str(SHARES), "--json"]
        for task in json.loads(output(BINARY, "plan", corpus.baseline, *corpus.lexicon, *flags))["tasks"]:
            seconds = measure(BINARY, "task", task["id"], "--work", work).seconds
            by_step[re.sub(r"-\d+-of-\d+$", "", task["id"])].append(seconds)
    total = sum(map(sum, by_step.values()))
    print_table(
        "Step | Jobs | All, seconds | The longest | Its share of all jobs",
        [
            [f"`{step}`", str(len(jobs)), f"{sum(jobs):.1f}", f"{max(jobs):.1f}", f"{max(jobs) / total:.1%}"]
            for step, jobs in by_step.items()
        ],
    )


def main(folder: str, kills: str = "9", times: str = "10") -> None:
    print_kills(int(kills))
    print_jobs(Path(folder), int(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
