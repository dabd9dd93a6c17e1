"""The wheel in $MEDPHRASE_WHEELS, installed into a fresh environment outside the checkout."""

import csv
import io
import os
import re
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from harness import BINARY, ROOT, SAMPLE, output, run

WHEELS = sorted(Path(os.environ.get("MEDPHRASE_WHEELS", ROOT / "target/wheels")).glob("medphrase-*.whl"))
RESULTS = ["candidates.tsv", "new-concepts.tsv", "synonyms.tsv", "variants.tsv"]

pytestmark = pytest.mark.skipif(not WHEELS, reason="needs a wheel from `maturin build`")


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    venv.create(folder := tmp_path_factory.mktemp("environment"))
    output(sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "-q", "--no-index", WHEELS[-1])
    return folder


@pytest.fixture(scope="module")
def packages(environment):
    return next(environment.glob("lib/*/site-packages"))


@pytest.fixture(scope="module")
def medphrase(packages):
    """The installed package, beside the libraries that the tests have."""
    sys.path.insert(0, str(packages))
    yield __import__("medphrase")
    sys.path.remove(str(packages))


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    run(work := tmp_path_factory.mktemp("command") / "work", SAMPLE)
    return work


def results(work):
    return [(work / "out" / name).read_bytes() for name in RESULTS]


def test_ctrl_c_leaves_a_run_that_goes_on_to_the_command_lines_bytes(environment, work, tmp_path):
    assert "abi3" in WHEELS[-1].name
    script = f"""
import medphrase, threading, time
ticks = []
threading.Thread(target=lambda: [ticks.append(time.sleep(0.001)) for _ in iter(int, 1)], daemon=True).start()
try:
    medphrase.run({str(SAMPLE)!r})
except KeyboardInterrupt:
    print("stopped", len(ticks) > 3, flush=True)
    medphrase.run({str(SAMPLE)!r})
"""
    options = {"cwd": tmp_path, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([environment / "bin/python", "-c", script], **options) as python:
        next(line for line in python.stderr if " index " in line)
        python.send_signal(signal.SIGINT)
        printed, progress = python.communicate()
    # The other thread ran all the while, so the GIL was free.
    assert (python.returncode, printed) == (0, "stopped True\n"), progress
    assert re.search(r"index +reused", progress) and not re.search(r"export +reused|panicked", progress)
    assert results(tmp_path / "work") == results(work)


def test_the_command_is_installed(environment, work):
    command = environment / "bin/medphrase"
    arguments = ["annotate", SAMPLE / "records.xml", "--work", work, "--quiet"]
    assert output(command, *arguments) == output(BINARY, *arguments)
    assert subprocess.run([command, "run", "--min-count", "0"], capture_output=True).returncode == 2


def test_tables_are_those_of_the_command_line_in_each_library(medphrase, work, tmp_path):
    import pandas
    import polars
    import pyarrow

    project = medphrase.open(work)
    table = project.candidates()
    read = {"sep": "\t", "quoting": csv.QUOTE_NONE, "keep_default_na": False, "na_values": [""]}
    expected = pandas.read_csv(work / "out/candidates.tsv", **read, true_values=["yes"], false_values=["no"])
    found = pandas.DataFrame.from_arrow(table)
    assert list(found) == list(expected)
    for name in expected:
        numeric = pandas.api.types.is_float_dtype(found[name])
        cells = [frame[name].dropna().tolist() for frame in (found, expected)]
        assert cells[0] == (pytest.approx(cells[1], abs=1e-3) if numeric else cells[1]), name
    assert polars.DataFrame(table).shape == pyarrow.table(table).shape == expected.shape
    assert pyarrow.table(project.candidates(top=0)).schema == pyarrow.table(table).schema

    best = expected["phrase"][0]
    assert project.explain(best)["rank"] == 1
    assert polars.DataFrame(project.score(pandas.Series([best, "quokka"])))["status"].to_list() == [
        "candidate",
        "absent",
    ]
    texts = ["Atrial fibrillation (AF) was <i>common</i>.", "They were treated for atrial fibrillation."]
    (tmp_path / "texts.txt").write_text("\n".join(texts))
    printed = pandas.read_csv(io.StringIO(output(BINARY, "terms", tmp_path / "texts.txt", "--top", 3, "-q")), **read)
    terms = pandas.DataFrame.from_arrow(medphrase.terms(texts, top=3))
    assert (list(terms), list(terms["phrase"])) == (list(printed), list(printed["phrase"]))

    text = f"😀 e\u0301\n<b>{best}</b>"
    [[mention], []] = project.annotate([text, ""])
    assert text[mention["start"] : mention["end"]] == mention["text"] == best


def test_a_forked_process_can_use_a_project(environment, work):
    script = f"""
import medphrase, multiprocessing
def size(project): return len(project.score(["a b", "c d"])) + len(project.annotate(["x"] * 3))
project = medphrase.open({str(work)!r})
with multiprocessing.get_context("fork").Pool(size(project) - 4) as pool:
    print(pool.map_async(size, [project]).get(100))
"""
    assert output(environment / "bin/python", "-c", script) == "[5]\n"


def test_errors_are_typed_and_have_the_command_lines_messages(medphrase, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for kind, call, arguments in [
        (medphrase.InputError, lambda: medphrase.run("none.xml"), ["run", "none.xml"]),
        (medphrase.SettingsError, lambda: medphrase.run(SAMPLE, min_count=0), ["run", SAMPLE, "--min-count", "0"]),
        (medphrase.WorkFolderError, lambda: medphrase.open("none"), ["status", "--work", "none"]),
    ]:
        with pytest.raises(kind) as raised:
            call()
        assert f"error: {raised.value}\n" == subprocess.run([BINARY, *arguments], capture_output=True, text=True).stderr
    with pytest.raises(medphrase.Error, match="did you mean `min_count`"):
        medphrase.run(SAMPLE, min_cuont=5)
    with pytest.raises(TypeError, match="not one string"):
        medphrase.terms("one text")
    with pytest.raises(TypeError, match="item 1 is nan"):
        medphrase.terms(["a text", float("nan")])


def test_the_stubs_match_the_module(packages, tmp_path):
    variables = {**os.environ, "PYTHONPATH": str(packages)}
    subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", "medphrase._native"], env=variables, cwd=tmp_path, check=True
    )


def test_the_code_of_the_manual_runs(packages, tmp_path):
    shutil.copy(SAMPLE / "records.xml", tmp_path / "search.xml")
    code = "".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S))
    checks = "assert len(frame) == 100 and len(topic) == 20 and '_' in phrase and len(model.wv[phrase]) == 50"
    variables = {**os.environ, "PYTHONPATH": str(packages)}
    subprocess.run([sys.executable, "-c", code + checks], env=variables, cwd=tmp_path, check=True)
