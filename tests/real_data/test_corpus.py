"""Whole runs on the corpus: quality, memory, and the same bytes under any budget and number of threads."""

import csv
import filecmp
import hashlib
import itertools
import json
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest
from bioc import pubtator
from harness import (
    BINARY,
    CORPUS,
    HIDDEN_TERMS,
    JUDGES,
    KNOWN,
    NLM_FILES,
    SHARED,
    TOPIC,
    documents,
    list_of,
    output,
    run,
    score,
    stages,
)

pytestmark = [pytest.mark.needs(CORPUS, KNOWN, HIDDEN_TERMS, JUDGES), pytest.mark.timeout(600)]

DEFAULT = [CORPUS, "--lexicon", KNOWN]
PAPER = [*DEFAULT, "--profile", "paper"]
CONCEPT_SPLITS = SHARED / "data/hidden-concepts"
HIDDEN_CONCEPTS = SHARED / "reference/hidden_concepts.py"
CONCEPT_FLOORS = {
    "mesh": {
        "words": 0.53,
        "phrases": 0.33,
        "new_concepts": 0.36,
        "synonym_recall": 0.30,
        "synonym_precision": 0.58,
        "parent_right": 0.48,
        "parent_near": 0.57,
        "type_right": 0.75,
        "sure_right": 0.8,
    },
    "mondo": {
        "new_concepts": 0.36,
        "synonym_recall": 0.27,
        "synonym_precision": 0.50,
        "parent_right": 0.55,
        "parent_near": 0.65,
        "sure_right": 0.8,
    },
}


class Mined(NamedTuple):
    work: Path
    peak_bytes: int


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    """The default profile, under the least budget that it keeps to."""
    work = tmp_path_factory.mktemp("default")
    return Mined(work, run(work, *DEFAULT, "--memory", "1G", "--threads", 2).peak_anonymous_bytes)


# Digests are compared, since pytest would try to show how two texts of many megabytes differ.
def digest_of_list(work):
    return hashlib.sha256(list_of(work).read_bytes()).hexdigest()


def digest_of_statistics(work):
    return hashlib.sha256(output(BINARY, "features", "--work", work).encode()).hexdigest()


def test_the_default_profile_keeps_to_its_budget(mined):
    assert mined.peak_bytes < 1e9


@pytest.mark.slow
def test_every_mention_gives_back_its_text_and_each_row_is_marked_as_often_as_it_was_counted(mined):
    # `annotate` also marks the records that a later one replaces, so the run's own choice is taken from `documents`.
    live = {record["id"]: "".join((record["title"] + record["abstract"]).split()) for record in documents(mined.work)}
    counts = Counter()
    command = [BINARY, "annotate", CORPUS, "--work", mined.work, "--overlaps", "--quiet"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as annotate:
        for record in map(json.loads, annotate.stdout):
            mentions = record["mentions"]
            assert all(record[found["field"]][found["start"] : found["end"]] == found["text"] for found in mentions)
            if live.get(record["id"]) == "".join((record["title"] + record["abstract"]).split()):
                del live[record["id"]]
                counts.update([found["phrase"] for found in mentions if found["status"] == "candidate"])
    assert (annotate.returncode, len(live)) == (0, 0)
    with list_of(mined.work).open(encoding="utf-8") as lines:
        rows = itertools.islice(csv.DictReader(lines, delimiter="\t"), 10_000)
        assert counts == {row["phrase"]: int(row["occurrences"]) for row in rows}


@pytest.mark.needs(TOPIC)
def test_bioc_reads_the_pubtator_output(mined):
    read = pubtator.loads(output(BINARY, "annotate", TOPIC, "--work", mined.work, "--format", "pubtator", "--quiet"))
    records = map(json.loads, output(BINARY, "annotate", TOPIC, "--work", mined.work, "--quiet").split("\n")[:-1])
    for document, record in zip(read, records, strict=True):
        text = f"{document.title or ''} {document.abstract or ''}"
        assert [text[found.start : found.end] for found in document.annotations] == [
            found["text"] for found in record["mentions"]
        ]
    assert len(read) == 190


def test_the_benchmark_is_met(tmp_path):
    # It hides only phrases. It also counts as misses the plurals and numerals that share a key with another term.
    run(tmp_path, *DEFAULT, "--min-words", 2, "--link-rows", 0)
    # The seed alone moves average precision by 0.002.
    floors = {"average_precision": 0.525, "precision_at_1000": 0.9, "recall": 0.94, "judge_average_precision": 0.015}
    figures = score(list_of(tmp_path))
    assert all(figures[name] >= floor for name, floor in floors.items()), figures


@pytest.mark.slow
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("vocabulary", CONCEPT_FLOORS)
@pytest.mark.needs(CONCEPT_SPLITS, HIDDEN_CONCEPTS)
def test_hidden_concepts_are_found_and_placed(tmp_path, vocabulary):
    split = CONCEPT_SPLITS / vocabulary
    run(tmp_path, CORPUS, "--lexicon", split / "known.obo.gz", "--link-rows", "all")
    lists = [list_of(tmp_path), tmp_path / "out/new-concepts.tsv"]
    figures = json.loads(output(sys.executable, HIDDEN_CONCEPTS, "score", split, *lists))
    assert all(figures[name] >= floor for name, floor in CONCEPT_FLOORS[vocabulary].items()), figures


def test_the_pandemic_leads_the_trends_and_the_counts_are_those_of_the_text(mined):
    printed = output(BINARY, "trends", "--work", mined.work, "--since", 2020)
    rows = {row["phrase"]: row for row in csv.DictReader(printed.splitlines(), delimiter="\t")}
    assert len(rows) == 200
    assert {"COVID-19", "SARS-CoV-2"} <= set(list(rows)[:10]) and "COVID-19 pandemic" in list(rows)[:20]

    pattern = re.compile(r"\bmachine[ \u2010-]learning\b", re.IGNORECASE)
    records = [record for record in documents(mined.work) if record["year"]]
    years = [record["year"] for record in records if pattern.search(f"{record['title']}. {record['abstract']}")]
    expected = [sum(year < 2020 for year in years), sum(year >= 2020 for year in years), min(years)]
    found = [int(rows["machine learning"][column]) for column in ("before", "after", "first_year")]
    assert found == pytest.approx(expected, abs=1)


def test_fragments_and_boilerplate_are_far_down(mined):
    with list_of(mined.work).open(encoding="utf-8") as lines:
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
@pytest.mark.parametrize(("threads", "memory"), [(1, "8G"), (5, "300M")])
def test_the_default_profile_gives_the_same_bytes(mined, tmp_path, threads, memory):
    run(tmp_path, *DEFAULT, "--threads", threads, "--memory", memory)
    assert digest_of_list(tmp_path) == digest_of_list(mined.work)
    assert digest_of_statistics(tmp_path) == digest_of_statistics(mined.work)


@pytest.mark.needs(CONCEPT_SPLITS)
@pytest.mark.slow
def test_a_linker_that_is_trained_on_an_ontology_gives_the_same_bytes(tmp_path):
    small = [CORPUS / "extra0003.xml.gz", "--lexicon", CONCEPT_SPLITS / "mondo/known.obo.gz", "--link-rows", 5000]
    run(tmp_path / "roomy", *small, "--threads", 2, "--memory", "8G")
    run(tmp_path / "tight", *small, "--threads", 5, "--memory", "128M")
    for name in ("candidates", "new-concepts", "synonyms", "variants"):
        roomy, tight = (tmp_path / work / f"out/{name}.tsv" for work in ("roomy", "tight"))
        assert len(roomy.read_text(encoding="utf-8").splitlines()) > 1, name
        assert filecmp.cmp(roomy, tight, shallow=False), name


@pytest.mark.slow
def test_the_paper_profile_keeps_to_its_budget_and_gives_the_same_bytes(tmp_path):
    roomy = tmp_path / "roomy"
    run(roomy, *PAPER, "--memory", "8G", "--threads", 1)

    tight = tmp_path / "tight"
    assert run(tight, *PAPER, "--memory", "512M", "--threads", 2).peak_anonymous_bytes < 512e6
    assert digest_of_list(tight) == digest_of_list(roomy)

    tighter = tmp_path / "tighter"
    assert run(tighter, *PAPER, "--memory", "128M", "--threads", 2, "--until", "index").peak_anonymous_bytes < 128e6
    assert stages(tighter)["count"]["figures"]["runs_before_merging"] > 10
    assert digest_of_statistics(tighter) == digest_of_statistics(roomy)

    run(tight, *PAPER, "--candidates", "all")
    assert score(list_of(tight))["average_precision"] >= 0.15


@pytest.mark.slow
def test_headings_alone_teach_a_ranking(tmp_path):
    run(tmp_path, NLM_FILES[0])
    figures = stages(tmp_path)["rank"]["figures"]
    assert min(figures["average_precision"]) > 5 * figures["chance"]


@pytest.mark.slow
def test_random_labels_rank_at_chance(tmp_path):
    work, lexicon = tmp_path / "work", tmp_path / "random.txt"
    # The labels are drawn from phrases alone, so a ranking that put single words last would beat chance.
    corpus = [*NLM_FILES, "--min-words", 2]
    run(work, *corpus, "--until", "index")
    phrases = [line.split("\t")[0] for line in output(BINARY, "features", "--work", work).split("\n")[1:-1]]
    lexicon.write_text("\n".join(random.Random(1).sample(phrases, len(phrases) // 20)), encoding="utf-8")
    run(work, *corpus, "--lexicon", lexicon)
    figures = stages(work)["rank"]["figures"]
    assert figures["average_precision"] == pytest.approx([figures["chance"]] * 3, rel=0.15)
