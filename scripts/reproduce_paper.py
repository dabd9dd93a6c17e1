#!/usr/bin/env python3
"""Repeats Tables 1 to 4 of Yeganova, Comeau, Kim and Wilbur (2011) as Markdown, and draws its Figure 1.

usage: cargo build --release && scripts/reproduce_paper.py [FIGURE=docs/figure-1.svg]
needs: matplotlib
"""

import json
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from harness import BINARY, CORPUS, KNOWN, ROOT, SHARED, Argument, documents, output, run, stages
from matplotlib import pyplot

PAPERS_HEADINGS = """celiac disease; lactose intolerance; myasthenia gravis; carotid stenosis; diabetes mellitus;
rats, wistar; myocardial infarction; blood platelets; serotonin; state medicine; urinary bladder;
drosophila melanogaster; tryptophan; laparotomy; crowns; streptococcus mutans; infectious mononucleosis; blood banks;
humeral fractures; tuberculosis, lymph node; mentors; tooth discoloration; pentazocine; hepatitis e; genes, p16"""
HEADINGS, FEWEST_RECORDS, MOST_RECORDS = 25, 100, 3000
LEARNERS = {"huber": "Huber", "svm": "SVM"}
COST_FACTORS = [1, 2, 3, 5, 10, 20, 30, 50, 100]


def choose_headings(work: Path) -> list[str]:
    """The paper's that are frequent enough, and others nearest to even steps in the logarithm of frequency."""
    counts = Counter(heading.lower() for record in documents(work) for heading in set(record["headings"]))
    chosen = [name for name in map(str.strip, PAPERS_HEADINGS.split(";")) if counts[name] >= FEWEST_RECORDS]
    steps = HEADINGS - len(chosen)
    for step in range(steps):
        goal = FEWEST_RECORDS * (MOST_RECORDS / FEWEST_RECORDS) ** (step / (steps - 1))
        chosen.append(min((abs(count - goal), name) for name, count in counts.items() if name not in chosen)[1])
    return chosen


class Experiments:
    """The paper's features and 50% tracers. Each learner's penalty is chosen once, without the tracers' labels."""

    def __init__(self, *source: Argument) -> None:
        self.source = source
        self.chosen = {learner: self.evaluate(learner) for learner in LEARNERS}

    def evaluate(self, learner: str, *flags: Argument) -> dict[str, Any]:
        flags += ("--learner", learner, "--tracers", 50, "--weighting", "presence", "--json")
        result: dict[str, Any] = json.loads(output(BINARY, "evaluate", *self.source, *flags))
        return result

    def columns(self, levels: list[int], folds: int) -> dict[str, dict[str, Any]]:
        """For each share of the positives that are tracers in training, each learner's result."""
        return {
            f"{name} {level}%": self.evaluate(
                learner, "--tracers-in-training", level, "--cross-train", folds, "--penalty", self.penalty(learner)
            )
            for level in levels
            for learner, name in LEARNERS.items()
        }

    def penalty(self, learner: str) -> str:
        return f"{self.chosen[learner]['penalty']:g}"

    def __str__(self) -> str:
        return ", ".join(f"λ = {self.penalty(learner)} for {name}" for learner, name in LEARNERS.items())


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"\n{title}\n", *("| " + " | ".join(row) + " |" for row in [header, ["---"] * len(header), *rows]), sep="\n")
    sys.stdout.flush()


def heading_table(title: str, columns: dict[str, dict[str, Any]]) -> None:
    rows = [
        [same[0]["class"], str(same[0]["positives"]), *(f"{one['average_precision']:.3f}" for one in same)]
        for same in zip(*(column["classes"] for column in columns.values()), strict=True)
    ]
    rows.append(["**Mean**", "", *(f"{column['map']:.3f}" for column in columns.values())])
    print_table(title, ["Heading", "Records", *columns], rows)


def collection_table(title: str, file: str, classes: int) -> None:
    experiments = Experiments("--documents", SHARED / "data/classification" / file, "--top-classes", classes)
    results = {"No cross training": experiments.columns([20, 50], 1), "Two folds": experiments.columns([20, 50], 2)}
    rows = [[name, *(f"{column['map']:.3f}" for column in columns.values())] for name, columns in results.items()]
    print_table(f"{title}; {experiments}", ["", *results["Two folds"]], rows)


def phrase_precision(work: Path, ranker: str, setting: str = "") -> float:
    (settings := work.with_suffix(".toml")).write_text(setting)
    flags: list[Argument] = ["--lexicon", KNOWN, "--profile", "paper", "--ranker", ranker, "--config", settings]
    output(BINARY, "run", CORPUS, "--work", work, *flags)
    return float(statistics.mean(stages(work)["rank"]["figures"]["average_precision"]))


def draw_figure(work: Path, figure: Path) -> None:
    levels = {"Huber": phrase_precision(work, "huber"), "Naive Bayes": phrase_precision(work, "bayes")}
    curve = [phrase_precision(work, "cs-svm", f"positive_weight = {factor}") for factor in COST_FACTORS]
    header = [*levels, *(f"CS-SVM {factor}" for factor in COST_FACTORS)]
    print_table("Figure 1", header, [[f"{precision:.3f}" for precision in [*levels.values(), *curve]]])
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "figure"})
    canvas, axes = pyplot.subplots(figsize=(6.5, 3.8), layout="constrained")
    axes.semilogx(COST_FACTORS, curve, "o-", label="Cost-sensitive SVM")
    for (name, precision), style in zip(levels.items(), ["C1--", "C2:"], strict=True):
        axes.plot(COST_FACTORS, [precision] * len(COST_FACTORS), style, label=name)
    axes.set(xlabel="Cost factor", ylabel="Mean average precision of three folds", ylim=(0, None))
    axes.set_xticks(COST_FACTORS, list(map(str, COST_FACTORS)))
    axes.legend(loc="lower right")
    canvas.savefig(figure, metadata={"Date": None})


def main(figure: str | Path = ROOT / "docs/figure-1.svg") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch, "work")
        run(work, CORPUS, "--until", "ingest")
        mesh = Experiments("--work", work, *(f"--heading={heading}" for heading in choose_headings(work)))
        heading_table(f"Table 1: no cross training; {mesh}", mesh.columns([0, 20, 50], 1))
        heading_table("Table 2: two folds", mesh.columns([20, 50], 2))
        collection_table("Table 3: Reuters", "reuters21578.jsonl.gz", 23)
        collection_table("Table 4: 20 Newsgroups", "20newsgroups.jsonl.gz", 20)
        draw_figure(work, Path(figure))


if __name__ == "__main__":
    main(*sys.argv[1:])
