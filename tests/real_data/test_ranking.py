"""The default profile on the corpus."""

import csv
import random

import pytest
from harness import BINARY, CORPUS, KNOWN, NLM_FILES, list_of, output, run, score, stages


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    work = tmp_path_factory.mktemp("default")
    return work, run(work, CORPUS, "--lexicon", KNOWN, "--memory", "1G")


def test_the_benchmark_is_met_within_the_budget(mined):
    work, measure = mined
    floors = {"average_precision": 0.5, "precision_at_1000": 0.89, "recall": 0.97, "judge_average_precision": 0.015}
    figures = score(list_of(work))
    assert all(figures[name] >= floor for name, floor in floors.items()), figures
    assert measure.peak_anonymous_bytes < 1e9


def test_fragments_and_boilerplate_are_far_down(mined):
    with list_of(mined[0]).open(encoding="utf-8") as lines:
        ranks = {row["phrase"].lower(): int(row["rank"]) for row in csv.DictReader(lines, delimiter="\t")}
    unwanted = [
        "congestive heart",
        "positron emission",
        "like growth factor",
        "neck squamous cell carcinoma",
        "present study",
    ]
    assert {phrase: ranks[phrase] for phrase in unwanted if ranks[phrase] <= 20_000} == {}


@pytest.mark.slow
def test_one_thread_gives_the_same_bytes(tmp_path):
    run(tmp_path / "one", NLM_FILES[0], "--threads", 1, "--memory", "8G")
    run(tmp_path / "five", NLM_FILES[0], "--threads", 5, "--memory", "300M")
    assert list_of(tmp_path / "one").read_bytes() == list_of(tmp_path / "five").read_bytes()


@pytest.mark.slow
def test_random_labels_rank_at_chance(tmp_path):
    work, lexicon = tmp_path / "work", tmp_path / "random.txt"
    run(work, *NLM_FILES, "--until", "index")
    phrases = [line.split("\t")[0] for line in output(BINARY, "features", "--work", work).split("\n")[1:-1]]
    lexicon.write_text("\n".join(random.Random(1).sample(phrases, len(phrases) // 20)), encoding="utf-8")
    run(work, *NLM_FILES, "--lexicon", lexicon)
    figures = stages(work)["rank"]["figures"]
    assert figures["average_precision"] == pytest.approx([figures["chance"]] * 3, rel=0.15)
