"""A disk that is really full and a folder that is really read-only, mounted in a namespace of the test's own."""

import subprocess

import pytest
from harness import BINARY, ROOT

pytestmark = pytest.mark.runs("unshare")

PRELUDE = f"""
set -e
mount -t tmpfs -o size=8m none disk
run() {{ '{BINARY}' run '{ROOT}/sample' --work disk/work "$@" > /dev/null; }}
run --profile paper 2> /dev/null
cp disk/work/out/candidates.tsv yesterday
"""


def errors_of(script, folder, kind="error"):
    (folder / "disk").mkdir()
    (folder / "pipeline.toml").write_text("trees = 5\nepochs = 1\n")
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", PRELUDE + script]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return [line for line in done.stderr.splitlines() if f"{kind}:" in line]


def test_a_disk_that_fills_at_any_stage_loses_nothing(tmp_path):
    script = f"""
    cat /dev/zero > disk/filler 2> /dev/null || true
    until run; do
        test $? = 1
        cmp yesterday disk/work/out/candidates.tsv
        '{BINARY}' verify --work disk/work > /dev/null
        truncate --size=-40K disk/filler
    done
    '{BINARY}' run '{ROOT}/sample' --work fresh > /dev/null
    cmp fresh/out/candidates.tsv disk/work/out/candidates.tsv
    """
    errors = errors_of(script, tmp_path)
    assert len(errors) > 5
    assert all("disk/work" in error and "No space left" in error for error in errors)


def test_a_disk_that_is_too_small_is_named_before_the_work_starts(tmp_path):
    script = """
    run --seed 5
    cat /dev/zero > disk/filler 2> /dev/null || true
    truncate --size=-100K disk/filler
    run --seed 6 || true
    """
    [warning] = errors_of(script, tmp_path, "warning")
    assert "may need about" in warning
    assert "disk/work" in warning


def test_the_forecast_counts_parsed_words_and_the_lexicon(tmp_path):
    # By its size, this file would be taken to hold a tenth of its words.
    text = " ".join(f"cell{number % 900} line{number % 7}." for number in range(400_000))
    article = f"<Article><ArticleTitle>{text}</ArticleTitle></Article>"
    (tmp_path / "dense.xml").write_text(f"<MedlineCitation><PMID>1</PMID>{article}</MedlineCitation>")
    (tmp_path / "terms.txt").write_text("".join(f"term {number} of many\n" for number in range(400_000)))
    script = """
    run dense.xml --until tag 2> /dev/null
    run dense.xml || true
    run --lexicon terms.txt --until lexicon || true
    """
    assert sum("may need about" in warning for warning in errors_of(script, tmp_path, "warning")) == 2


def test_a_read_only_folder_is_refused_and_can_still_be_read(tmp_path):
    script = f"""
    mount -o remount,bind,ro disk
    run || test $? = 1
    cmp yesterday disk/work/out/candidates.tsv
    '{BINARY}' explain spinal cord --work disk/work > /dev/null
    """
    [error] = errors_of(script, tmp_path)
    assert "disk/work" in error
    assert "Read-only" in error
