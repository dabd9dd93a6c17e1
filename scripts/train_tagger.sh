#!/bin/sh
# Retrains the built-in tagger, and scores it on the test sets.
#
# usage: scripts/train_tagger.sh FOLDER
#
# FOLDER holds NAME.train.tsv.gz and NAME.test.tsv.gz: a word, a tab and a tag on each line, and an empty
# line after each sentence.
set -eu
treebanks=$(cd "${1:?usage: scripts/train_tagger.sh FOLDER}" && pwd)
cd "$(dirname "$0")/.."
cargo run --quiet --release -p medphrase-tagger --example train -- crates/tagger/data/weights.bin "$treebanks"/*.train.tsv.gz
cargo run --quiet --release -p medphrase-tagger --example score -- "$treebanks"/*.test.tsv.gz
