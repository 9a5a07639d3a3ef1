#!/usr/bin/env bash
# Set up, and run the tests.   usage: scripts/test.sh [PYTEST_ARGUMENTS]
set -euo pipefail
source "$(dirname "$0")/environment.sh"
install -r requirements.txt
cd "$root"
pytest "$@"
