"""Kappa, against scikit-learn and statsmodels on seeded votes."""

import csv
import json
import random
import shutil

import pytest
from harness import BINARY, SAMPLE, list_of, output, run
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

DECISIONS = ["accept", "malformed", "out of scope", "synonym"]


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    run(work := tmp_path_factory.mktemp("agreement") / "work", SAMPLE, "--link-rows", 0)
    return work


@pytest.mark.parametrize(("reviewers", "seed"), [(2, 1), (2, 2), (3, 3), (5, 4)])
def test_kappa_is_that_of_the_peers(mined, tmp_path, reviewers, seed):
    work, chance = shutil.copytree(mined, tmp_path / "work"), random.Random(seed)
    with list_of(work).open(encoding="utf-8") as lines:
        phrases = [row["phrase"] for row in csv.DictReader(lines, delimiter="\t")][:150]
    # Each reviewer has their own habits, without which the two kappas would be much the same.
    habits = [[chance.random() for _ in DECISIONS] for _ in range(reviewers)]
    votes = {}
    for phrase in phrases:
        truth = chance.choice(DECISIONS)
        votes[phrase] = [truth if chance.random() < 0.6 else chance.choices(DECISIONS, habit)[0] for habit in habits]
    # These have one vote, so they must not count.
    for phrase in phrases[:20]:
        votes[phrase][1:] = ["unsure"] * (reviewers - 1)
    sheets = [tmp_path / f"{reviewer}.tsv" for reviewer in range(reviewers)]
    for reviewer, sheet in enumerate(sheets):
        rows = (f"{phrase}\t{given[reviewer]}\tR{reviewer}\n" for phrase, given in votes.items())
        sheet.write_text("phrase\tdecision\treviewer\n" + "".join(rows), encoding="utf-8")
    output(BINARY, "import", *sheets, "--opinions", reviewers, "--work", work)

    found = json.loads(output(BINARY, "agreement", "--json", "--work", work))
    compared = [votes[phrase] for phrase in phrases[20:]]
    if reviewers == 2:
        assert found["kappa"] == pytest.approx(cohen_kappa_score(*zip(*compared, strict=True)), abs=1e-12)
    else:
        assert found["kappa"] == pytest.approx(fleiss_kappa(aggregate_raters(compared)[0]), abs=1e-12)
    assert set(found["disputed"]) == {phrase for phrase in phrases[20:] if len(set(votes[phrase])) > 1}
    assert (found["phrases"], found["agreed"]) == (130, 130 - len(found["disputed"]))
