#!/usr/bin/env bash
# Set up, train, validate and submit.   usage: scripts/quickstart.sh [PST_FOLDER]
set -euo pipefail
source "$(dirname "$0")/environment.sh"
install -e .

if [ $# -eq 0 ]; then
    echo "No folder given, so this runs on the invented sample, where a MAP means nothing." >&2
    where=(--data "$root/examples/PST" --runs runs/sample)
else
    where=(--data "$1")
fi
papertrace validate "${where[@]}"
papertrace make_submission "${where[@]}"
