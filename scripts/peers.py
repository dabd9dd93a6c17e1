"""Trains with LIBSVM, LIBLINEAR and MedPhrase, and computes each model's objective apart from all three."""

import json
import re
import subprocess
import sys
from array import array
from pathlib import Path
from typing import Any

import numpy
from harness import BINARY, SHARED, Argument, output
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

SETS = SHARED / "data/classification/libsvm"
KERNELS = ["linear", "poly", "rbf", "sigmoid"]  # in the order of LIBSVM's numbers

Vector = NDArray[numpy.float64]


class Rows:
    """A LIBSVM file. Column 0 is index 1."""

    def __init__(self, path: Path) -> None:
        labels, ends, columns, values = array("d"), array("q", [0]), array("i"), array("d")
        with path.open() as lines:
            for line in lines:
                label, *pairs = line.replace(":", " ").split()
                labels.append(float(label))
                columns.extend(map(int, pairs[::2]))
                values.extend(map(float, pairs[1::2]))
                ends.append(len(columns))
        self.signs: Vector = numpy.where(numpy.array(labels) == max(labels), 1.0, -1.0)
        self.matrix = csr_matrix((values, numpy.array(columns) - 1, ends))

    def objective(self, weights: Vector, cost: float, slack_power: int) -> float:
        """That of an SVM without a bias."""
        slacks = numpy.maximum(0, 1 - self.signs * (self.matrix @ weights))
        return float(weights @ weights / 2 + cost * (slacks**slack_power).sum())


def train(data: Path, model: Path, *flags: Argument) -> dict[str, Any]:
    summary: dict[str, Any] = json.loads(output(BINARY, "train", data, model, "--json", *flags))
    return summary


def predict(data: Path, model: Path) -> list[tuple[float, float]]:
    """Each row's label and score."""
    lines = output(BINARY, "predict", data, model).splitlines()
    return [(float(label), float(score)) for label, score in map(str.split, lines)]


def our_weights(model: Path, width: int) -> Vector:
    stored, weights = json.loads(model.read_text())["state"], numpy.zeros(width)
    weights[numpy.array(stored["indices"]) - 1] = stored["machine"]["linear"]["weights"]
    return weights


def liblinear_weights(model: Path) -> Vector:
    """Turned so that the greater label is the positive one."""
    header, weights = model.read_text().split("\nw\n")
    first, second = map(float, re.findall(r"label (\S+) (\S+)", header)[0])
    vector: Vector = numpy.array(weights.split(), dtype=float) * (1 if first > second else -1)
    return vector


def libsvm_train(data: Path, model: Path, kernel: str, *flags: Argument) -> tuple[float, int]:
    """The objective, and the number of support vectors."""
    log = output("svm-train", "-t", KERNELS.index(kernel), *flags, data, model)
    return -float(re.findall(r"obj = (\S+),", log)[0]), int(re.findall(r"Total nSV = (\d+)", log)[0])


def peer_predict(program: str, data: Path, model: Path) -> list[float]:
    output(program, data, model, model.with_suffix(".labels"))
    return list(map(float, model.with_suffix(".labels").read_text().split()))


def scaled(folder: Path, name: str) -> tuple[Path, Path]:
    """A set's rows for training and for testing, scaled from -1 to 1 as LIBSVM's guide advises."""
    ranges, test = folder / "ranges", SETS / f"{name}.t"
    for source, target, flag in [(SETS / name, "train", "-s"), (test if test.exists() else SETS / name, "test", "-r")]:
        with (folder / target).open("w") as rows:
            subprocess.run(["svm-scale", flag, ranges, source], check=True, stdout=rows, stderr=sys.stderr)
    return folder / "train", folder / "test"
