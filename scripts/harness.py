"""What the benchmarks and the checks on real data share: where things are, and how a run is measured."""

import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("MEDPHRASE", ROOT / "target/release/medphrase"))
SHARED = Path(os.environ.get("MEDPHRASE_SHARED", ROOT.parent / "shared"))
SAMPLE = ROOT / "sample"
CORPUS = SHARED / "data/medline"
NLM_FILES = sorted(CORPUS.glob("pubmed*.xml.gz"))
SPLIT = SHARED / "data/hidden-terms"
KNOWN = SPLIT / "known.txt.gz"
JUDGES = SHARED / "data/judges"
HIDDEN_TERMS = SHARED / "reference/hidden_terms.py"
TOPIC = SHARED / "data/topic/heart-failure.jsonl.gz"
TOPIC_TERMS = SHARED / "data/topic/heart-failure-terms.txt.gz"
MARKED_TERMS = SHARED / "reference/marked_terms.py"

CORPUS_WORDS = 25_000_000

Argument = str | Path | int


@dataclass
class Measure:
    seconds: float
    peak_anonymous_bytes: int
    cpu_seconds: float


def output(*command: Argument) -> str:
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def cpu_of_children() -> float:
    return os.times().children_user + os.times().children_system


def measure(*command: Argument, stdout: IO[str] | int = subprocess.DEVNULL) -> Measure:
    """Runs a command, and looks at its anonymous memory every few milliseconds."""
    with tempfile.TemporaryFile("w+") as log:
        start, busy, peak = time.perf_counter(), cpu_of_children(), 0
        process = subprocess.Popen(list(map(str, command)), stdout=stdout, stderr=log)
        while process.poll() is None:
            with contextlib.suppress(OSError):
                if found := re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                    peak = max(peak, int(found[1]) * 1024)
            time.sleep(0.005)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read()}")
        return Measure(time.perf_counter() - start, peak, cpu_of_children() - busy)


def run(work: Path, *arguments: Argument) -> Measure:
    return measure(BINARY, "run", "--work", work, "--config", os.devnull, *arguments)


@contextlib.contextmanager
def serving_process(work: Path, port: int = 0, *flags: str) -> Iterator[tuple[str, subprocess.Popen[str]]]:
    """The address of a review server and its process, which is killed afterwards."""
    reviewer = [] if "--reviewer" in flags else ["--reviewer", "tester"]
    command = [str(BINARY), "review", "--work", str(work), "--port", str(port), *reviewer, *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()[-1], server
        finally:
            server.kill()


@contextlib.contextmanager
def serving(work: Path, port: int = 0, *flags: str) -> Iterator[str]:
    with serving_process(work, port, *flags) as (url, _):
        yield url


@dataclass
class Generated:
    """An invented corpus, with a 1% update."""

    baseline: Path
    updates: Path
    # The flags that name the benchmark's known terms and the corpus's own headings.
    lexicon: list[Argument]


def generated(folder: Path, times: int) -> Generated:
    """A corpus that is `times` as large as the real one. It is written once, and stays in `folder`."""
    corpus, words = folder / f"{times}-times", times * CORPUS_WORDS
    headings = corpus / "headings.txt"
    if not headings.exists():
        cargo: list[Argument] = ["cargo", "run", "--quiet", "--release", "--manifest-path", ROOT / "Cargo.toml"]
        printed = output(*cargo, "--package", "medphrase-ingest", "--example", "generate", corpus, words, words // 100)
        headings.write_text(printed, encoding="utf-8")
    return Generated(corpus / "baseline", corpus / "updatefiles", ["--lexicon", KNOWN, "--lexicon", headings])


def gzip_seconds(*folders: Path) -> float:
    return measure("gzip", "-dc", *(file for folder in folders for file in sorted(folder.glob("*.gz")))).seconds


def killed_run(seconds: float, work: Path, *arguments: Argument) -> bool:
    """Starts a run and kills it after a time. Returns whether it was still running then."""
    command = [BINARY, "run", "--work", work, "--config", os.devnull, "--quiet", *arguments]
    try:
        subprocess.run(list(map(str, command)), check=True, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        return True
    return False


def print_table(header: str, rows: list[list[str]]) -> None:
    print(f"| {header} |", "|---" * len(rows[0]) + "|", *(f"| {' | '.join(row)} |" for row in rows), "", sep="\n")


def documents(work: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in output(BINARY, "documents", "--work", work).split("\n") if line]


def stages(work: Path) -> dict[str, dict[str, Any]]:
    status = json.loads(output(BINARY, "status", "--json", "--work", work))
    return {stage["stage"]: stage for stage in status["stages"]}


def list_of(work: Path) -> Path:
    return work / "out/candidates.tsv"


def score(ranking: Path, split: Path = SPLIT) -> dict[str, float]:
    """The hidden-terms benchmark's figures for a ranking."""
    judges = sorted(JUDGES.glob("*.gz"))
    figures: dict[str, float] = json.loads(output(sys.executable, HIDDEN_TERMS, "score", split, ranking, *judges))
    return figures


def score_topic(ranking: Path) -> dict[str, float]:
    """The figures for a ranking of the topic's terms, against those that people marked."""
    figures: dict[str, float] = json.loads(output(sys.executable, MARKED_TERMS, TOPIC_TERMS, ranking))
    return figures
