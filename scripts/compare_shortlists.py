#!/usr/bin/env python3
"""Compares the shortlist with one that a shipped model could draw up before the corpus is scanned for contexts.

Such a model could read only the counts of the index and how each word is used, and nothing of the user's lexicon. It is
trained here on the benchmark's own known terms, by folds, so no model that ships could do much better. Each shortlist
is ranked as in a run without one, and the other rows follow in the cheap model's order.

usage: cargo build --release && scripts/compare_shortlists.py
needs: lightgbm, pandas
"""

import csv
import tempfile
from pathlib import Path

from evidence_table import table_of, unlabelled_best_first
from harness import CORPUS, KNOWN, list_of, print_table, run, score

COUNTS = r"f\d+|documents|repetition|words|letters|of|and|connector|weakest_\w+|of_prefix|of_suffix"
WORD_USE = r"(first|last)_word_(?!terms|rate|ratio|known|opposite|inner)\w+|rarest_word|least_repeated_word"
# The cheap columns end with this one.
LAST_CHEAP = "last_word_ratio"
SETTINGS = {"num_trees": 50, "learning_rate": 0.2, "num_leaves": 24, "feature_fraction": 0.5}
SHARES = [0.1, 0.2, 0.3, 0.5]


def average_precision(by_full_model: list[str], by_cheap_model: list[str], share: float, file: Path) -> str:
    length = int(share * len(by_cheap_model))
    shortlist = set(by_cheap_model[:length])
    ranking = [phrase for phrase in by_full_model if phrase in shortlist] + by_cheap_model[length:]
    file.write_text("".join(f"{phrase}\n" for phrase in ranking), encoding="utf-8")
    return f"{score(file)['average_precision']:.3f}"


def main(folder: Path) -> None:
    work = folder / "work"
    run(work, CORPUS, "--lexicon", KNOWN, "--min-words", 2, "--link-rows", 0, "--no-shortlist")
    with list_of(work).open(encoding="utf-8") as lines:
        by_full_model = [row["phrase"] for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)]
    rows = table_of(work)
    cheap_models = {
        "Learned from the lexicon, with context for every row": rows.loc[:, "f1":LAST_CHEAP],
        "Shipped, before any context": rows.filter(regex=f"^({COUNTS}|{WORD_USE})$"),
    }
    printed = []
    for name, columns in cheap_models.items():
        order = unlabelled_best_first(rows, list(columns), SETTINGS)
        printed.append(
            [name, *(average_precision(by_full_model, order, share, folder / "list.txt") for share in SHARES)]
        )
    print_table(" | ".join(["Share of the rows that is shortlisted", *(f"{share:.0%}" for share in SHARES)]), printed)
    print(f"Without a shortlist: {score(list_of(work))['average_precision']:.3f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
