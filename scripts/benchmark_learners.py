#!/usr/bin/env python3
"""Times `medphrase train` beside LIBLINEAR on the corpus's phrase rows, and beside LIBSVM on its own sets.

Times are of whole commands, and the least of three. For the linear models, each program gets the loosest stopping
rule under which its objective is within 0.1% of the optimum, and LIBLINEAR the faster of its solvers.

usage: cargo build --release && scripts/benchmark_learners.py [PROFILE=paper]
needs: numpy, scipy, and Debian's liblinear-tools and libsvm-tools
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness import BINARY, CORPUS, KNOWN, Argument, measure, run
from peers import KERNELS, SETS, Rows, liblinear_weights, our_weights, scaled

LOOSEST_FIRST = ["3", "1", "0.3", "0.1", "0.03", "0.01", "0.003", "0.001", "0.0003", "0.0001"]
SOLVERS = {1: ["3"], 2: ["1", "2"]}  # LIBLINEAR's, by the power of the slack


def seconds(*command: Argument) -> float:
    return min(measure(*command).seconds for _ in range(3))


def seconds_to_reach(is_reached: Callable[[], bool], command: Callable[[str], list[Argument]]) -> float:
    for tolerance in LOOSEST_FIRST:
        measure(*command(tolerance))
        if is_reached():
            return seconds(*command(tolerance))
    return float("inf")


def linear_row(data: Path, rows: Rows, cost: str, power: int) -> str:
    ours, theirs = data.with_suffix(".ours"), data.with_suffix(".theirs")
    train: list[Argument] = [BINARY, "train", data, ours, "--learner", "svm", "--kernel", "linear", "--no-bias"]
    train += ["--cost", cost, "--slack-power", power]

    def our_objective() -> float:
        return rows.objective(our_weights(ours, rows.matrix.shape[1]), float(cost), power)

    def their_time(solver: str) -> float:
        return seconds_to_reach(
            lambda: rows.objective(liblinear_weights(theirs), float(cost), power) <= goal,
            lambda tolerance: ["liblinear-train", "-s", solver, "-c", cost, "-e", tolerance, data, theirs],
        )

    measure(*train)
    goal = 1.001 * our_objective()
    our_time = seconds_to_reach(lambda: our_objective() <= goal, lambda tolerance: [*train, "--tolerance", tolerance])
    best, solver = min((their_time(solver), solver) for solver in SOLVERS[power])
    return f"| {power} | {cost} | {our_time:.2f} | {best:.2f} (`-s {solver}`) | {best / our_time:.1f} |"


def main(profile: str = "paper") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        work, data, model = Path(scratch, "work"), Path(scratch, "rows"), Path(scratch, "model")
        run(work, CORPUS, "--lexicon", KNOWN, "--profile", profile, "--candidates", "all", "--until", "discretize")
        with data.open("w") as file:
            subprocess.run([BINARY, "features", "--format", "libsvm", "--work", work], check=True, stdout=file)
        rows = Rows(data)
        print("{:,} rows, {:,} features\n".format(*rows.matrix.shape))
        print("| Slack power | Cost | MedPhrase, seconds | LIBLINEAR, seconds | Times as fast |\n" + "|---" * 5 + "|")
        for power, cost in [(2, "1"), (2, "0.003"), (1, "1"), (1, "0.003")]:
            print(linear_row(data, rows, cost, power), flush=True)

        print(f"\n| Set | {' | '.join(KERNELS)} |\n" + "|---" * 5 + "|")
        for name, data in [("a1a", SETS / "a1a"), ("svmguide1", scaled(Path(scratch), "svmguide1")[0])]:
            ours = [seconds(BINARY, "train", data, model, "--learner", "svm", "--kernel", name) for name in KERNELS]
            theirs = [seconds("svm-train", "-m", 200, "-t", kernel, data, work / "peer") for kernel in range(4)]
            print(f"| {name} | " + " | ".join(f"{a:.3f} : {b:.3f}" for a, b in zip(ours, theirs, strict=True)) + " |")


if __name__ == "__main__":
    main(*sys.argv[1:])
