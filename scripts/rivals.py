#!/usr/bin/env python3
"""The other programs that benchmark.py times. Each runs in a process of its own, and prints seconds and a count.

usage: rivals.py pubmed_parser FILE... | duckdb TOKENS [lined-up] | gensim TOKENS
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from baselines import gensim_phrases

LONGEST = 6
MIN_COUNT = 3


def with_pubmed_parser(*files: str) -> Callable[[], int]:
    from pubmed_parser import parse_medline_xml

    return lambda: sum(1 for file in files for _ in parse_medline_xml(file))


def with_duckdb(tokens: str, start: str = "") -> Callable[[], int]:
    """It starts from a table of words as integers or, if `lined-up`, from one with the next five beside each."""
    import duckdb

    database = duckdb.connect()
    columns = [f"w{place}" for place in range(1, LONGEST + 1)]
    following = ", ".join(f"lead(id, {at}) OVER run AS {column}" for at, column in enumerate(columns))
    database.execute(
        "CREATE TABLE runs AS SELECT string_split(line, ' ') AS words "
        "FROM read_csv(?, columns = {'line': 'VARCHAR'}, header = false, delim = '\t')",
        [tokens],
    )
    database.execute(
        "CREATE TABLE tokens AS SELECT rowid AS run, generate_subscripts(words, 1) AS place, unnest(words) AS word "
        "FROM runs; "
        "CREATE TABLE ids AS SELECT word, (row_number() OVER ())::INT AS id FROM (SELECT DISTINCT word FROM tokens); "
        "CREATE TABLE words AS SELECT run, place, id FROM tokens JOIN ids USING (word) ORDER BY run, place; "
        "DROP TABLE runs; DROP TABLE tokens"
    )
    line_up = f"CREATE TABLE grams AS SELECT {following} FROM words WINDOW run AS (PARTITION BY run ORDER BY place)"

    def count(length: int) -> int:
        frequent = (
            f"SELECT {', '.join(columns[:length])}, count(*) FROM grams WHERE w{length} IS NOT NULL "
            f"GROUP BY ALL HAVING count(*) >= {MIN_COUNT}"
        )
        return int(database.execute(f"CREATE TABLE counts{length} AS {frequent}").fetchall()[0][0])

    def count_all() -> int:
        if start != "lined-up":
            database.execute(line_up)
        return sum(map(count, range(2, LONGEST + 1)))

    if start == "lined-up":
        database.execute(line_up)
    return count_all


def with_gensim(tokens: str) -> Callable[[], int]:
    runs = [list(map(sys.intern, line.split())) for line in Path(tokens).read_text("utf-8").split("\n")]
    gensim_phrases([])  # Importing is not timed.
    return lambda: len(gensim_phrases(runs))


RIVALS: dict[str, Callable[..., Callable[[], int]]] = {
    "pubmed_parser": with_pubmed_parser,
    "duckdb": with_duckdb,
    "gensim": with_gensim,
}


def main(name: str, *files: str) -> None:
    job = RIVALS[name](*files)
    start = time.perf_counter()
    found = job()
    print(time.perf_counter() - start, found)


if __name__ == "__main__":
    main(*sys.argv[1:])
