#!/usr/bin/env python3
"""Times `annotate` on the corpus beside `gzip -dc`, gensim's frozen Phrases and spaCy's PhraseMatcher.

WORK is a finished run on the corpus with the benchmark's known terms. Each peer is timed from when its model and its
texts are in memory, on one core, and on every STEP-th record. Its time is multiplied by STEP. spaCy takes minutes to
load a million terms, so it also gets only every STEP-th of them, which leaves it less to match.

usage: cargo build --release && scripts/benchmark_annotate.py WORK [STEP]
needs: gensim, spacy
"""

import gzip
import os
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import spacy
from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases
from harness import BINARY, CORPUS, KNOWN, Argument, documents, measure, print_table
from spacy.matcher import PhraseMatcher

ROUNDS = 3
WORD = re.compile(r"\w+")


def timed(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def gensim_seconds(texts: list[str]) -> float:
    """Two frozen models in a row, which find phrases of up to four words."""
    sentences = [WORD.findall(text.lower()) for text in texts]
    first = Phrases(sentences, connector_words=ENGLISH_CONNECTOR_WORDS).freeze()
    second = Phrases(first[sentences], connector_words=ENGLISH_CONNECTOR_WORDS).freeze()
    return timed(lambda: [" ".join(second[first[WORD.findall(text.lower())]]) for text in texts])


def spacy_seconds(texts: list[str], step: int) -> tuple[float, float]:
    """The time to load the known terms, and that to tokenise and match."""
    english: Any = spacy.blank("en")
    matcher = PhraseMatcher(english.vocab, attr="LOWER")
    with gzip.open(KNOWN, "rt", encoding="utf-8") as lines:
        terms = [line.strip() for line in lines][::step]
    loading = timed(lambda: matcher.add("term", english.tokenizer.pipe(terms)))
    return step * loading, step * timed(lambda: [matcher(text) for text in english.tokenizer.pipe(texts)])


def main(work: str, step: str = "1") -> None:
    annotate: list[Argument] = [BINARY, "annotate", "--work", work]
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as line:
        print("Septic shock followed.", file=line, flush=True)
        commands: dict[str, list[Argument]] = {
            "`gzip -dc`": ["gzip", "-dc", *sorted(CORPUS.glob("*.gz"))],
            "`annotate`, JSON Lines": [*annotate, CORPUS],
            "`annotate --format text`": [*annotate, CORPUS, "--format", "text"],
            "`annotate`, one line": [*annotate, line.name],
        }
        rounds = [{name: measure(*command) for name, command in commands.items()} for _ in range(ROUNDS)]
    seconds = {name: statistics.median(taken[name].seconds for taken in rounds) for name in commands}

    texts = [f"{record['title']} {record['abstract']}" for record in documents(Path(work))][:: int(step)]
    seconds["gensim's frozen Phrases"] = int(step) * gensim_seconds(texts)
    seconds["spaCy, loading the terms"], seconds["spaCy's PhraseMatcher"] = spacy_seconds(texts, int(step))
    ours = seconds["`annotate`, JSON Lines"]
    rows = [
        [name, f"{taken:.2f}", f"{taken / seconds['`gzip -dc`']:.2f}", f"{taken / ours:.1f}"]
        for name, taken in seconds.items()
    ]
    print_table("Work | Seconds | Times `gzip -dc` | Times `annotate`", rows)
    peak = max(taken["`annotate`, JSON Lines"].peak_anonymous_bytes for taken in rounds)
    print(f"`annotate` took at most {peak / 1e6:.0f} MB, on {os.cpu_count()} cores.")


if __name__ == "__main__":
    main(*sys.argv[1:])
