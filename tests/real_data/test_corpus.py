"""Whole runs on the corpus: quality, memory, and the same bytes under any budget."""

import pytest
from harness import BINARY, CORPUS, KNOWN, NLM_FILES, list_of, output, run, score, stages

PAPER = [CORPUS, "--lexicon", KNOWN, "--profile", "paper"]


@pytest.mark.slow
def test_the_paper_profile_keeps_to_its_budget_and_gives_the_same_bytes(tmp_path):
    roomy, tight, tighter = (tmp_path / name for name in ("roomy", "tight", "tighter"))
    run(roomy, *PAPER, "--memory", "8G", "--threads", 1)
    assert run(tight, *PAPER, "--memory", "512M").peak_anonymous_bytes < 512e6
    assert list_of(tight).read_bytes() == list_of(roomy).read_bytes()

    assert run(tighter, *PAPER, "--memory", "128M", "--until", "index").peak_anonymous_bytes < 128e6
    assert stages(tighter)["count"]["figures"]["runs_before_merging"] > 10
    assert hash(output(BINARY, "features", "--work", tighter)) == hash(output(BINARY, "features", "--work", roomy))

    run(tight, *PAPER, "--candidates", "all")
    assert score(list_of(tight))["average_precision"] >= 0.15


@pytest.mark.slow
def test_headings_alone_teach_a_ranking(tmp_path):
    run(tmp_path, NLM_FILES[0])
    figures = stages(tmp_path)["rank"]["figures"]
    assert min(figures["average_precision"]) > 5 * figures["chance"]
