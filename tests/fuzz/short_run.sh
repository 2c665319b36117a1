#!/usr/bin/env bash
# Runs one fuzzer with a fixed seed, without modifying its input directories.
# Usage: short_run.sh FUZZER RUNS SEED_DIRECTORY REGRESSION_DIRECTORY
set -euo pipefail
corpus=$(mktemp -d)
trap 'rm -rf "$corpus"' EXIT
inputs=("$3")
[[ ! -d $4 ]] || inputs+=("$4")
"$1" -seed=1 -runs="$2" -max_len=4096 -verbosity=0 "$corpus" "${inputs[@]}"
