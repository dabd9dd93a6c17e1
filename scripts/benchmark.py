#!/usr/bin/env python3
"""Times fresh runs and other programs on the same files, and prints Markdown tables of the median rounds.

usage: cargo build --release && scripts/benchmark.py [ROUNDS=3]
needs: duckdb, gensim, pubmed_parser
"""

import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from baselines import word_runs
from harness import CORPUS, KNOWN, NLM_FILES, ROOT, Argument, Measure, measure, print_table, run, stages

ALL_FILES = sorted(CORPUS.glob("*.xml.gz"))
JOBS: list[tuple[str, list[Path], list[Argument]]] = [
    ("`--until ingest`, the two NLM files", NLM_FILES, ["--until", "ingest"]),
    ("`paper`, the corpus", ALL_FILES, ["--lexicon", KNOWN, "--profile", "paper", "--memory", "512M"]),
    ("`default`, the corpus, `--until rank`", ALL_FILES, ["--lexicon", KNOWN, "--memory", "1G", "--until", "rank"]),
    ("`default`, the corpus", ALL_FILES, ["--lexicon", KNOWN, "--memory", "1G"]),
]


@dataclass
class Round:
    gzip: float
    whole: Measure
    stages: dict[str, dict[str, Any]]


def median_round(files: list[Path], flags: list[Argument], rounds: int) -> Round:
    def one() -> Round:
        with tempfile.TemporaryDirectory() as folder:
            gzip = measure("gzip", "-dc", *files).seconds
            return Round(gzip, run(Path(folder, "work"), *files, *flags), stages(Path(folder, "work")))

    return sorted((one() for _ in range(rounds)), key=lambda found: found.whole.seconds / found.gzip)[rounds // 2]


def megabytes(size: int) -> str:
    return f"{size / 1e6:.0f} MB"


def whole_row(name: str, found: Round) -> list[str]:
    seconds, disk = found.whole.seconds, sum(stage["bytes"] for stage in found.stages.values())
    times = [f"{seconds:.1f}", f"{found.gzip:.2f}", f"{seconds / found.gzip:.2f}"]
    return [name, *times, megabytes(found.whole.peak_anonymous_bytes), megabytes(disk)]


def stage_cells(stage: dict[str, Any]) -> list[str]:
    return [f"{stage['seconds']:.1f}", megabytes(stage["peak_memory"]), megabytes(stage["bytes"])]


def rival_row(work: str, ours: float, *arguments: Argument) -> list[str]:
    with tempfile.TemporaryFile("w+") as printed:
        peak = measure(sys.executable, ROOT / "scripts/rivals.py", *arguments, stdout=printed).peak_anonymous_bytes
        printed.seek(0)
        seconds, found = map(float, printed.read().split()[-2:])
    return [work, f"{found:,.0f}", f"{seconds:.1f}", megabytes(peak), f"{ours:.1f}", f"{seconds / ours:.1f}"]


def rerun_share(rounds: int) -> float:
    """What a rerun costs after one more known term, as a share of the fresh run."""

    def one() -> float:
        with tempfile.TemporaryDirectory() as folder:
            work, more = Path(folder, "work"), Path(folder, "more.txt")
            more.write_text("renal pseudocyst\n", encoding="utf-8")
            flags: list[Argument] = [*ALL_FILES, "--lexicon", KNOWN, "--memory", "1G", "--until", "rank"]
            fresh = run(work, *flags).seconds
            return run(work, *flags, "--lexicon", more).seconds / fresh

    return statistics.median(one() for _ in range(rounds))


def main(rounds: str = "3") -> None:
    ingest, paper, _, default = found = [median_round(files, flags, int(rounds)) for _, files, flags in JOBS]
    rows = [whole_row(name, one) for (name, _, _), one in zip(JOBS, found, strict=True)]
    print_table("Work | Seconds | `gzip -dc` | Ratio | Peak memory | Work folder", rows)
    rows = [[f"`{name}`", *stage_cells(one), *stage_cells(default.stages[name])] for name, one in paper.stages.items()]
    print_table("Stage | `paper`, seconds | Memory | Disk | `default`, seconds | Memory | Disk", rows)
    print(f"A rerun after one more known term, `--until rank`: {rerun_share(int(rounds)):.2f} of a fresh run.\n")

    with tempfile.TemporaryDirectory() as scratch:
        work, tokens = Path(scratch, "work"), Path(scratch, "tokens.txt")
        run(work, *ALL_FILES, "--until", "ingest")
        tokens.write_text("\n".join(map(" ".join, word_runs(work))), "utf-8")
        counting = paper.stages["count"]["seconds"] + paper.stages["index"]["seconds"]
        rows = [
            rival_row("`pubmed_parser`, beside `ingest`", ingest.whole.seconds, "pubmed_parser", *NLM_FILES),
            rival_row("DuckDB, beside `count` and `index`", counting, "duckdb", tokens),
            rival_row("The same, its `GROUP BY` alone", counting, "duckdb", tokens, "lined-up"),
            rival_row("gensim's Phrases, beside all of `paper`", paper.whole.seconds, "gensim", tokens),
        ]
    print_table("Peer | Found | Seconds | Peak memory | Ours, seconds | Times as fast", rows)
    print("Our index:", paper.stages["index"]["summary"])


if __name__ == "__main__":
    main(*sys.argv[1:])
