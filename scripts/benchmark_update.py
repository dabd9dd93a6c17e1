#!/usr/bin/env python3
"""Times a 1% update of a generated corpus beside a fresh run, and a rerun with nothing changed.

usage: cargo build --release && scripts/benchmark_update.py [WORDS=236000000] [UNTIL=export]
"""

import sys
import tempfile
from pathlib import Path

from harness import generate, run, stages


def main(words: str = "236000000", until: str = "export") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        corpus, work = Path(scratch, "corpus"), Path(scratch, "work")
        generate(corpus, int(words), int(words) // 100)
        seconds = []
        for inputs in (corpus / "baseline", corpus):
            run(work, inputs, "--until", until)
            seconds.append({name: stage["seconds"] for name, stage in stages(work).items() if stage["seconds"]})
        print("| Through | Fresh, seconds | Update, seconds | Ratio |\n|---|---|---|---|")
        fresh = update = 0.0
        for name in seconds[0]:
            fresh, update = fresh + seconds[0][name], update + seconds[1][name]
            print(f"| `{name}` | {fresh:.1f} | {update:.1f} | {update / fresh:.2f} |")
        print(f"\nA rerun with nothing changed: {run(work, corpus, '--until', until).seconds:.2f} s")
        print(*(stage["summary"] for stage in stages(work).values() if stage["summary"]), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
