#!/bin/sh
# Fuzzes the reader of each format in turn, from its seed in fuzz/seeds. It stops at the first panic.
#
# usage: scripts/fuzz.sh [SECONDS=600] [SEED...]    (a seed is named as terms/ontology.obo)
# needs: cargo install cargo-fuzz
set -eu
cd "$(dirname "$0")/../fuzz"
seconds=${1:-600} && [ $# -gt 0 ] && shift
# The readers sync what they write, which is slow on a disk.
[ -d /dev/shm ] && export TMPDIR=/dev/shm
for seed in ${*:-$(cd seeds && echo */*)}; do
    mkdir -p "corpus/$seed" && cp "seeds/$seed" "corpus/$seed"
    FUZZ_SEED=$seed cargo fuzz run --sanitizer none read "corpus/$seed" -- -max_total_time="$seconds" -timeout=10
done
