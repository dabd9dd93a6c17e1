#!/usr/bin/env python3
"""Times the loading of a generated MRCONSO.RRF under `--memory 1G`. All its rows are English, and nearly all differ.

usage: cargo build --release && scripts/benchmark_umls.py [ROWS=17000000]
"""

import random
import sys
import tempfile
from pathlib import Path

from harness import SAMPLE, run, stages


def main(rows: str = "17000000") -> None:
    chance = random.Random(1)
    words = ["".join(chance.choices("aeioulnrstcdmp", k=chance.randint(3, 12))) for _ in range(300_000)]
    with tempfile.TemporaryDirectory() as scratch:
        with (terms := Path(scratch, "MRCONSO.RRF")).open("w") as file:
            for row in range(int(rows)):
                text = (", " if row % 10 == 0 else " ").join(chance.choices(words, k=1 + row % 7))
                file.write(
                    f"C{row // 5:07}|ENG|P|L{row:08}|PF|S{row:08}|Y|A{row:08}||M1|D1|MSH|PT|D1|{text}|0|N|256|\n"
                )
        run(work := Path(scratch, "work"), SAMPLE, "--until", "ingest")
        measure = run(work, SAMPLE, "--lexicon", terms, "--until", "lexicon", "--memory", "1G")
        gigabytes, megabytes = terms.stat().st_size / 1e9, measure.peak_anonymous_bytes / 1e6
        print(f"{gigabytes:.1f} GB in {measure.seconds:.1f} s and {megabytes:.0f} MB")
        print(stages(work)["lexicon"]["summary"])


if __name__ == "__main__":
    main(*sys.argv[1:])
