#!/usr/bin/env python3
"""Trains LightGBM by folds on the table of evidence, and compares its ranking with the run's own.

WORK is a finished run on the corpus with the benchmark's known terms. If LightGBM comes close, the table holds all that
the run's models saw. It exits with 1 if LightGBM's average precision is more than 0.03 lower.

usage: cargo build --release && scripts/check_table.py WORK
needs: lightgbm, pandas
"""

import sys
import tempfile
from pathlib import Path

from evidence_table import kinds_of_columns, table_of, unlabelled_best_first
from harness import list_of, print_table, score

MOST_SHORTFALL = 0.03
# Most rows are plainly no term, so a share of them teaches as much as all would.
SHARE_OF_UNLABELLED = 0.35
SETTINGS = {
    "num_trees": 300,
    "learning_rate": 0.08,
    "num_leaves": 63,
    "feature_fraction": 0.3,
    "max_bin": 63,
    # Sure negatives weigh next to nothing under the log loss, so without these a leaf can rest on a few known terms.
    "lambda_l2": 30,
    "min_sum_hessian_in_leaf": 5,
}


def main(work: Path) -> None:
    kinds = kinds_of_columns(work)
    # As in the run's own models, more support may only raise a score.
    settings = {**SETTINGS, "monotone_constraints": [int(kind == "support") for kind in kinds.values()]}
    phrases = unlabelled_best_first(table_of(work), list(kinds), settings, SHARE_OF_UNLABELLED)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as ranking:
        print("phrase\trank", file=ranking)
        ranking.writelines(f"{phrase}\t{rank}\n" for rank, phrase in enumerate(phrases, 1))
        ranking.flush()
        theirs, ours = (score(path)["average_precision"] for path in (Path(ranking.name), list_of(work)))
    print_table("Ranker | Average precision", [["MedPhrase", f"{ours:.3f}"], ["LightGBM", f"{theirs:.3f}"]])
    sys.exit(theirs < ours - MOST_SHORTFALL)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
