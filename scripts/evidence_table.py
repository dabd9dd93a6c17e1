"""Reads a run's table of evidence, and trains LightGBM on it by the table's own folds."""

import csv
import io
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

import lightgbm
import numpy
import pandas
from harness import BINARY, output
from numpy.typing import NDArray


def table_of(work: Path) -> pandas.DataFrame:
    """The table, indexed by phrase. An empty cell is a missing value."""
    kinds = defaultdict(lambda: "float32", phrase="str")
    with subprocess.Popen([BINARY, "features", "--format", "table", "--work", work], stdout=subprocess.PIPE) as table:
        rows = pandas.read_csv(
            table.stdout, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False, na_values=[""], dtype=kinds
        )
    return rows.set_index("phrase")


def kinds_of_columns(work: Path) -> dict[str, str]:
    described = io.StringIO(output(BINARY, "features", "--format", "columns", "--work", work))
    return {row["name"]: row["kind"] for row in csv.DictReader(described, delimiter="\t", quoting=csv.QUOTE_NONE)}


def unlabelled_best_first(
    rows: pandas.DataFrame, columns: list[str], settings: dict[str, Any], share_of_unlabelled: float = 1.0
) -> list[str]:
    """Ranks each fold by a model of the other folds, which sees all their known terms and a share of the rest."""
    evidence, labels, folds = rows[columns].to_numpy(), rows["label"].to_numpy(), rows["fold"].to_numpy()
    is_sampled = (labels == 1) | (numpy.random.default_rng(1).random(len(rows)) < share_of_unlabelled)
    margins: NDArray[numpy.float64] = numpy.zeros(len(rows))
    for fold in numpy.unique(folds):
        training = is_sampled & (folds != fold)
        examples = lightgbm.Dataset(evidence[training], labels[training])
        model = lightgbm.train({"objective": "binary", "verbose": -1, **settings}, examples)
        margins[folds == fold] = model.predict(evidence[folds == fold], raw_score=True)
    order = numpy.argsort(-margins, kind="stable")
    return list(rows.index[order[labels[order] == 0]])
