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


def evaluate(source: list[Argument], learner: str, tracers: int, in_training: int, folds: int) -> dict[str, Any]:
    flags: list[Argument] = ["--learner", learner, "--tracers", tracers, "--tracers-in-training", in_training]
    flags += ["--cross-train", folds, "--weighting", "presence", "--json"]
    result: dict[str, Any] = json.loads(output(BINARY, "evaluate", *source, *flags))
    return result


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"\n{title}\n", *("| " + " | ".join(row) + " |" for row in [header, ["---"] * len(header), *rows]), sep="\n")
    sys.stdout.flush()


def heading_table(title: str, source: list[Argument], levels: list[int], folds: int) -> None:
    columns = {
        f"{name} {level}%": evaluate(source, learner, 50, level, folds)
        for level in levels
        for learner, name in LEARNERS.items()
    }
    rows = [
        [same[0]["class"], str(same[0]["positives"]), *(f"{one['average_precision']:.3f}" for one in same)]
        for same in zip(*(column["classes"] for column in columns.values()), strict=True)
    ]
    rows.append(["**Mean**", "", *(f"{column['map']:.3f}" for column in columns.values())])
    rows.append(["λ", "", *(f"{column['penalty']:g}" for column in columns.values())])
    print_table(title, ["Heading", "Records", *columns], rows)


def collection_table(title: str, file: str, classes: int) -> None:
    source: list[Argument] = ["--documents", SHARED / "data/classification" / file, "--top-classes", classes]
    columns = [(learner, level) for level in (20, 50) for learner in LEARNERS]
    rows = [
        [name, *(f"{evaluate(source, learner, 50, level, folds)['map']:.3f}" for learner, level in columns)]
        for name, folds in [("No cross training", 1), ("Two folds", 2)]
    ]
    print_table(title, ["", *(f"{LEARNERS[learner]} {level}%" for learner, level in columns)], rows)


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
        source: list[Argument] = ["--work", work, *(f"--heading={heading}" for heading in choose_headings(work))]
        heading_table("Table 1: no cross training", source, [0, 20, 50], 1)
        heading_table("Table 2: two folds", source, [20, 50], 2)
        collection_table("Table 3: Reuters", "reuters21578.jsonl.gz", 23)
        collection_table("Table 4: 20 Newsgroups", "20newsgroups.jsonl.gz", 20)
        draw_figure(work, Path(figure))


if __name__ == "__main__":
    main(*sys.argv[1:])
