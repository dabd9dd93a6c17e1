#!/usr/bin/env python3
"""Times the review server's start and its answers on a work folder. No two questions of a kind are the same.

usage: cargo build --release && scripts/benchmark_review.py WORK
"""

import json
import random
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from harness import serving

ROUNDS = 200


def main(work: str) -> None:
    times, chance, opener = defaultdict[str, list[float]](list), random.Random(1), build_opener(ProxyHandler({}))
    launched = time.perf_counter()
    with serving(Path(work)) as url:

        def ask(kind: str, path: str, **query: str | int) -> Any:
            start = time.perf_counter()
            answer = json.load(opener.open(f"{url}api/{path}?{urlencode(query)}"))
            times[kind].append(1000 * (time.perf_counter() - start))
            return answer

        total = ask("paging", "queue")["total"]
        print(f"{total:,} rows; the first page came {time.perf_counter() - launched:.2f} s after the start\n")
        for turn in range(ROUNDS):
            # Reviewers mostly stay near the top.
            rows = ask("paging", "queue", after=chance.randrange(total if turn % 2 else total // 100))["rows"]
            dossier = ask("evidence", "evidence", text=rows[0]["phrase"])["dossier"]
            word = chance.choice(rows[-1]["phrase"].split())
            ask("search", "queue", search=word[: chance.randint(2, 12)])
            if turn % 5 == 0:
                ask("count and length", "queue", min_count=4 + turn // 5, max_words=3)
                ask("years", "queue", from_year=1980 + turn // 5)
                for heading in dossier["headings"][:1]:
                    ask("heading", "queue", heading=heading["name"])
    print("| Question | Median, ms | 95th percentile |\n|---|---|---|")
    for kind, taken in times.items():
        print(f"| {kind} | {statistics.median(taken):.0f} | {statistics.quantiles(taken, n=20)[-1]:.0f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
