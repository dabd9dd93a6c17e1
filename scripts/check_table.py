#!/usr/bin/env python3
"""Trains LightGBM by folds on the table of evidence, and compares its ranking with the run's own.

WORK is a finished run on the corpus with the benchmark's known terms. If LightGBM comes close, the table holds all that
the run's models saw. It exits with 1 if LightGBM's average precision is more than 0.03 lower.

usage: cargo build --release && scripts/check_table.py WORK
needs: lightgbm, pandas
"""

import csv
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import lightgbm
import numpy
import pandas
from harness import BINARY, list_of, print_table, score

MOST_SHORTFALL = 0.03
# Most rows are plainly no term, so a share of them teaches as much as all would.
SHARE_OF_UNLABELLED = 0.35
SETTINGS = {"objective": "binary", "learning_rate": 0.08, "num_leaves": 63, "feature_fraction": 0.3, "max_bin": 63}
TREES = 300


def main(work: str) -> None:
    kinds = defaultdict(lambda: "float32", phrase="str")
    with subprocess.Popen([BINARY, "features", "--format", "table", "--work", work], stdout=subprocess.PIPE) as table:
        rows = pandas.read_csv(
            table.stdout, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False, na_values=[""], dtype=kinds
        )
    evidence = rows.drop(columns=["phrase", "label", "fold"]).to_numpy()
    labels, folds = rows["label"].to_numpy(), rows["fold"].to_numpy()
    is_sampled = (labels == 1) | (numpy.random.default_rng(1).random(len(rows)) < SHARE_OF_UNLABELLED)
    margins = numpy.zeros(len(rows))
    for fold in numpy.unique(folds):
        training = is_sampled & (folds != fold)
        model = lightgbm.train(
            {**SETTINGS, "verbose": -1}, lightgbm.Dataset(evidence[training], labels[training]), TREES
        )
        margins[folds == fold] = model.predict(evidence[folds == fold], raw_score=True)

    order = numpy.argsort(-margins, kind="stable")
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as ranking:
        print("phrase\trank", file=ranking)
        phrases = rows["phrase"].to_numpy()[order[labels[order] == 0]]
        ranking.writelines(f"{phrase}\t{rank}\n" for rank, phrase in enumerate(phrases, 1))
        ranking.flush()
        theirs, ours = (score(path)["average_precision"] for path in (Path(ranking.name), list_of(Path(work))))
    print_table("Ranker | Average precision", [["MedPhrase", f"{ours:.3f}"], ["LightGBM", f"{theirs:.3f}"]])
    sys.exit(theirs < ours - MOST_SHORTFALL)


if __name__ == "__main__":
    main(*sys.argv[1:])
