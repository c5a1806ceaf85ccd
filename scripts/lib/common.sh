# shellcheck shell=bash
# Sourced first by every script: stops at the first failure and moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=scripts/lib/packages.sh
source scripts/lib/packages.sh

cores=$(getconf _NPROCESSORS_ONLN)

# build FOLDER TARGET [CMAKE_OPTION...]
build() {
  cmake -S . -B "$1" --log-level=WARNING "${@:3}"
  cmake --build "$1" --parallel "$cores" --target "$2"
}
