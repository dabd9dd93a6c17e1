#!/usr/bin/env python3
"""Times fresh runs beside `gzip -dc` on the same files, and prints a Markdown table of the medians.

usage: cargo build --release && scripts/benchmark.py [ROUNDS=3]
"""

import statistics
import sys
import tempfile
from pathlib import Path

from harness import CORPUS, KNOWN, NLM_FILES, Argument, measure, run, stages

ALL_FILES = sorted(CORPUS.glob("*.xml.gz"))
JOBS: list[tuple[str, list[Path], list[Argument]]] = [
    ("`--until ingest`, the two NLM files", NLM_FILES, ["--until", "ingest"]),
    ("`paper`, the corpus", ALL_FILES, ["--lexicon", KNOWN, "--profile", "paper", "--memory", "512M"]),
    ("`default`, the corpus", ALL_FILES, ["--lexicon", KNOWN, "--memory", "1G"]),
]


def main(rounds: str = "3") -> None:
    print("| Work | Seconds | `gzip -dc` | Ratio | Peak memory | Work folder |\n|---|---|---|---|---|---|")
    for name, files, flags in JOBS:
        ours, gzips = [], []
        for _ in range(int(rounds)):
            with tempfile.TemporaryDirectory() as folder:
                gzips.append(measure("gzip", "-dc", *files).seconds)
                ours.append(run(Path(folder), *files, *flags))
                disk = sum(stage["bytes"] for stage in stages(Path(folder)).values())
        seconds, gzip = statistics.median(one.seconds for one in ours), statistics.median(gzips)
        peak = max(one.peak_anonymous_bytes for one in ours)
        sizes = f"{peak / 1e6:.0f} MB | {disk / 1e6:.0f} MB"
        print(f"| {name} | {seconds:.1f} | {gzip:.2f} | {seconds / gzip:.2f} | {sizes} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
