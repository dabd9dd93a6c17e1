#!/usr/bin/env python3
"""Prints the table of docs/method.md: baselines, the paper's method, and each part of the default profile in turn.

usage: pip install gensim && cargo build --release && scripts/ablation.py

It takes about eight minutes on two cores.
"""

import json
import tempfile
from pathlib import Path

import baselines
from harness import BINARY, CORPUS, KNOWN, list_of, measure, score, stages

EVIDENCE = ["context", "words", "inside", "siblings", "analogy", "vectors", "spelling"]
COLUMNS = ["average_precision", "precision_at_1000", "recall", "judge_average_precision"]


def report(name: str, ranking: Path) -> None:
    average, at_1000, recall, judges = map(score(ranking).get, COLUMNS)
    print(f"| {name} | {average:.3f} | {at_1000:.3f} | {recall:.3f} | {judges:.4f} |", flush=True)


def mine(work: Path, **settings: object) -> Path:
    config = work.with_suffix(".toml")
    config.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items()))
    flags = ["--min-words", "2", "--link-rows", "0"]
    measure(BINARY, "run", CORPUS, "--lexicon", KNOWN, *flags, "--work", work, "--config", config)
    return list_of(work)


def main(folder: Path) -> None:
    print("| Method | Average precision | Precision at 1,000 | Recall | Judges |\n|---|---|---|---|---|")
    work = folder / "work"
    paper = mine(work, profile="paper", candidates="all")
    occurrences, pair_information = baselines.counts(work)
    for name, scores in [
        ("Frequency", occurrences),
        ("C-value", baselines.c_value(occurrences)),
        (
            "NPMI × log frequency",
            baselines.npmi(occurrences, pair_information, stages(work)["count"]["figures"]["words"]),
        ),
        ("gensim's Phrases", baselines.gensim_phrases(baselines.word_runs(work))),
    ]:
        ranked = sorted((-value, phrase) for phrase, value in scores.items())
        (folder / "baseline.txt").write_text("".join(f"{phrase}\n" for _, phrase in ranked), encoding="utf-8")
        report(name, folder / "baseline.txt")
    report("`paper`, all candidates", paper)

    for count, group in enumerate(EVIDENCE, 1):
        name = "`default`: context alone" if count == 1 else f"+ {group}"
        report(
            f"**{name}: the whole profile**" if count == len(EVIDENCE) else name, mine(work, evidence=EVIDENCE[:count])
        )
    report("… without the shortlist", mine(work, shortlist=False))
    report("… without the network", mine(work, epochs=0))
    report("… with the linear model alone", mine(work, epochs=0, trees=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
