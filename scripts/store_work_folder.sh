#!/bin/sh
# Makes the small work folder that every later version must open. Never remake one of a released format.
#
# usage: scripts/store_work_folder.sh FORMAT
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
target=$root/tests/stored/${1:?usage: scripts/store_work_folder.sh FORMAT}
# The manifest records paths, so the run is made in a neutral place.
scratch=/tmp/medphrase-stored
rm -rf "$scratch" "$target" && mkdir -p "$scratch" "$root/tests/stored" && cd "$scratch"
{ head -n 303 "$root/sample/records.xml" && echo '</PubmedArticleSet>'; } | gzip -9n > records.xml.gz
printf 'trees = 3\nepochs = 0\nbins = 4\nmin_count = 4\n' > pipeline.toml
"${MEDPHRASE:-$root/target/release/medphrase}" run records.xml.gz
printf 'phrase\tdecision\tnote\n%s\taccept\tkept\n' "$(sed -n 2p work/out/candidates.tsv | cut -f 2)" > sheet.tsv
"${MEDPHRASE:-$root/target/release/medphrase}" import sheet.tsv --reviewer tester && rm sheet.tsv
mv "$scratch" "$target"
