#!/usr/bin/env python3
"""Times the review server's start and its answers on a work folder. No two questions of a kind are the same.

usage: cargo build --release && scripts/benchmark_review.py WORK
"""

import json
import random
import statistics
import string
import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from harness import print_table, serving

ROUNDS = 200
QUEUES = ["new-concepts", "synonyms", "variants"]

Query = dict[str, str | int]


class Client:
    """Asks a server, and keeps the times of its answers by their kind."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.opener = build_opener(ProxyHandler({}))
        self.times = defaultdict[str, list[float]](list)
        self.refusals: dict[str, str] = {}
        self.asked: set[str] = set()

    def get(self, kind: str, path: str, query: Query) -> Any:
        address = f"{self.url}api/{path}?{urlencode(query)}"
        start = time.perf_counter()
        answer = json.load(self.opener.open(address))
        # The server may remember an answer, so only the first time counts.
        if address not in self.asked:
            self.times[kind].append(1000 * (time.perf_counter() - start))
        self.asked.add(address)
        return answer

    def try_filter(self, kind: str, query: Query) -> None:
        """A folder without queues or years refuses some filters. That is reported, and not timed."""
        try:
            self.get(kind, "queue", query)
        except HTTPError as refusal:
            self.refusals[kind] = refusal.read().decode()


def mistyped(text: str, chance: random.Random) -> str:
    """The text with one letter dropped, added, replaced or swapped with the next."""
    at = chance.randrange(len(text))
    letter = chance.choice(string.ascii_lowercase)
    rests = [text[at + 1 :], letter + text[at:], letter + text[at + 1 :]]
    return text[:at] + chance.choice([*rests, text[at + 1 : at + 2] + text[at] + text[at + 2 :]])


def filters_for(phrase: str, dossier: dict[str, Any], headings: list[str], chance: random.Random) -> dict[str, Query]:
    """A filter of each kind. Their values come from a row, so that most of them find something."""
    years = [int(year) for year in dossier["years"]] or [2000]
    words = phrase.split()
    own_headings = [heading["name"] for heading in dossier["headings"]]
    filters: dict[str, Query] = {
        "A search for part of a word": {"search": chance.choice(words)[: chance.randint(1, 12)]},
        "A search for a phrase": {"search": chance.choice([" ", "-", ""]).join(words)[: chance.randint(6, 30)]},
        "Counts": {"min_count": chance.randint(1, 12), "max_count": chance.randint(12, 10_000)},
        "Words": {"min_words": chance.randint(1, 3), "max_words": chance.randint(1, 12)},
        "Years": {"from_year": chance.choice(years) - chance.randrange(30), "to_year": chance.choice(years)},
        "Years or undated": {"from_year": chance.choice(years), "undated": "true"},
        # This has one value, so a bound that every row meets tells the questions apart.
        "New": {"new": "true", "max_count": chance.randrange(10**12, 10**13)},
        "Rising": {"since": max(years) - chance.randrange(20)},
        "A queue": {"queue": chance.choice(QUEUES), "max_count": chance.randrange(10**12, 10**13)},
    }
    if headings:
        filters["A common heading"] = {"heading": chance.choice(headings)}
        filters["A row's heading"] = {"heading": chance.choice(own_headings or headings)}
    return filters


def together(filters: list[Query]) -> Query:
    return {name: value for query in filters for name, value in query.items()}


def main(work: str) -> None:
    chance = random.Random(1)
    launched = time.perf_counter()
    with serving(Path(work)) as url:
        client = Client(url)
        total = client.get("A page of rows", "queue", {})["total"]
        print(f"{total:,} rows; the first page came {time.perf_counter() - launched:.2f} s after the start\n")
        headings = client.get("Headings", "headings", {"text": ""})
        for turn in range(ROUNDS):
            # Reviewers mostly stay near the top.
            after = chance.randrange(total if turn % 2 else total // 100 + 1)
            rows = client.get("A page of rows", "queue", {"after": after})["rows"]
            dossier = client.get("Evidence", "evidence", {"text": rows[0]["phrase"]})["dossier"]
            filters = filters_for(rows[-1]["phrase"], dossier, headings, chance)
            for kind, query in filters.items():
                client.try_filter(kind, query)
            client.try_filter("Two or three filters", together(chance.sample([*filters.values()], 2 + turn % 2)))
            client.try_filter("All filters", together([*filters.values()]))
            # These leave the most rows for each other to look at.
            broad = [filters.get(kind, {}) for kind in ["A common heading", "Years", "New", "Counts"]]
            client.try_filter("All broad filters", together([*broad, {"search": rows[0]["phrase"][0]}]))

            name = chance.choice([term["term"] for term in dossier["nearest"]] or [rows[0]["phrase"]])
            typed = name[: chance.randint(2, 30)]
            client.get("The type-ahead", "concepts", {"text": typed})
            client.get("The type-ahead, with an error", "concepts", {"text": mistyped(typed, chance)})
    lines = [
        [kind, str(len(taken)), f"{statistics.median(taken):.0f}", f"{statistics.quantiles(taken, n=20)[-1]:.0f}"]
        for kind, taken in client.times.items()
        if len(taken) > 1
    ]
    print_table("Question | Asked | Median, ms | 95th percentile", lines)
    for kind, reason in client.refusals.items():
        print(f"{kind} was refused at least once: {reason}", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
