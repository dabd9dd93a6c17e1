#!/usr/bin/env python3
"""Runs generated corpora of growing size under `--memory 4G`, prints Markdown tables, and draws docs/scale.svg.

usage: cargo build --release && scripts/benchmark_scale.py FOLDER [TIMES...=1 40 80]
needs: matplotlib, and 50 GB in FOLDER, where the corpora stay for the next time

A run of two billion words or more is killed on the way and started again. Its time is that of both parts.
"""

import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from harness import (
    CORPUS_WORDS,
    ROOT,
    Argument,
    Measure,
    cpu_of_children,
    generated,
    gzip_seconds,
    killed_run,
    print_table,
    run,
    stages,
)

MEDLINE_WORDS = 6e9
KILLED_FROM_WORDS = 2e9
# As a multiple of the time of `gzip -dc`. That is about the middle of a run.
KILLED_AFTER = 3


@dataclass
class Size:
    gzip: float
    whole: Measure
    stages: dict[str, dict[str, Any]]
    kept_bytes: int
    peak_bytes: int

    @property
    def words(self) -> int:
        return int(self.stages["count"]["figures"]["words"])


def run_with_kill(seconds: float, work: Path, *arguments: Argument) -> Measure:
    busy = cpu_of_children()
    if not killed_run(seconds, work, *arguments):
        sys.exit("the run ended before it could be killed")
    rest = run(work, *arguments)
    return Measure(seconds + rest.seconds, rest.peak_anonymous_bytes, cpu_of_children() - busy)


def run_size(parent: Path, times: int) -> Size:
    """Spills have no names, so the peak is read from the free space of the whole disk."""
    corpus = generated(parent, times)
    gzip = gzip_seconds(corpus.baseline)
    start = partial(run_with_kill, KILLED_AFTER * gzip) if times * CORPUS_WORDS >= KILLED_FROM_WORDS else run
    with tempfile.TemporaryDirectory(dir=parent) as folder, ThreadPoolExecutor() as pool:
        work, free = Path(folder, "work"), [shutil.disk_usage(folder).free]
        running = pool.submit(lambda: start(work, corpus.baseline, *corpus.lexicon, "--memory", "4G"))
        while wait([running], timeout=0.2).not_done:
            free.append(shutil.disk_usage(folder).free)
        kept = sum(file.stat().st_size for file in work.rglob("*"))
        return Size(gzip, running.result(), stages(work), kept, max(kept, free[0] - min(free)))


def row(size: Size) -> list[str]:
    whole, rows = size.whole, size.stages["index"]["figures"]["rows"]
    times = [f"{whole.seconds:.0f}", f"{size.gzip:.1f}", f"{whole.seconds / size.gzip:.1f}"]
    load = [f"{whole.cpu_seconds / whole.seconds:.2f}", f"{whole.peak_anonymous_bytes / 1e9:.2f} GB"]
    disk = [f"{size.kept_bytes / size.words:.1f}", f"{size.peak_bytes / size.words:.1f}"]
    return [f"{size.words / 1e6:,.0f} million", f"{rows:,}", *times, *load, *disk]


def draw(sizes: list[Size]) -> None:
    words = [size.words / 1e6 for size in sizes]
    panels: dict[str, dict[str, list[float]]] = {
        "Seconds": {"run": [size.whole.seconds for size in sizes], "gzip -dc": [size.gzip for size in sizes]},
        "Anonymous memory, GB": {
            "peak": [size.whole.peak_anonymous_bytes / 1e9 for size in sizes],
            "budget": [4 * 2**30 / 1e9] * len(sizes),
        },
        "Disk, GB": {
            "kept": [size.kept_bytes / 1e9 for size in sizes],
            "peak": [size.peak_bytes / 1e9 for size in sizes],
        },
    }
    plt.rcParams["svg.fonttype"] = "none"
    figure, all_axes = plt.subplots(1, len(panels), figsize=(10, 3), layout="constrained")
    for axes, (title, lines) in zip(all_axes, panels.items(), strict=True):
        for label, values in lines.items():
            axes.plot(words, values, marker="o", label=label)
        axes.set(title=title, xlabel="Million words", xlim=0, ylim=0)
        axes.legend(frameon=False)
    figure.savefig(ROOT / "docs/scale.svg", metadata={"Date": None, "Creator": None})


def main(folder: str, *times: str) -> None:
    sizes = [run_size(Path(folder), multiple) for multiple in map(int, times or (1, 40, 80))]
    header = "Words | Rows | Seconds | `gzip -dc` | Ratio | Cores busy | Peak memory | Bytes a word, kept | At the peak"
    print_table(header, list(map(row, sizes)))
    seconds = [
        [f"`{name}`", *(f"{size.stages[name]['seconds'] / size.words * 1e9:.0f}" for size in sizes)]
        for name in sizes[0].stages
    ]
    print_table(" | ".join(["Seconds a billion words", *(row(size)[0] for size in sizes)]), seconds)
    factor = MEDLINE_WORDS / sizes[-1].words
    hours, kept = sizes[-1].whole.seconds * factor / 3600, sizes[-1].kept_bytes * factor / 1e9
    print(f"Extrapolated in a straight line to six billion words: {hours:.1f} hours and {kept:.0f} GB.")
    draw(sizes)


if __name__ == "__main__":
    main(*sys.argv[1:])
