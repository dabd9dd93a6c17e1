#!/bin/sh
# Installs the last commit outside the checkout, from Git and from its packages, and has each mine the sample.
#
# usage: scripts/check_install.sh [FLAG...]    (for `cargo install`, such as --debug)
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d) && trap 'rm -rf "$scratch"' EXIT && cd "$scratch"
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$scratch/target}"

cargo install --locked --git "file://$root" --root from-git "$@" medphrase

git clone --quiet "$root" clone
(cd clone && cargo package --workspace --locked --no-verify --target-dir "$scratch/packaged")
for package in packaged/package/*.crate; do tar -xzf "$package"; done
rm -rf clone
for crate in medphrase-[a-z]*; do
    set -- "$@" --config "patch.crates-io.${crate%-*}.path='$scratch/$crate'"
done
cargo install --locked --path medphrase-[0-9]* --root from-packages "$@"

for way in from-git from-packages; do
    "$way/bin/medphrase" run --quiet --work "$way/work" medphrase-[0-9]*/sample
done
cmp from-git/work/out/candidates.tsv from-packages/work/out/candidates.tsv
echo "Both installations list the same $(($(wc -l < from-git/work/out/candidates.tsv) - 1)) phrases."
