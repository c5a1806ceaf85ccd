# shellcheck shell=bash
# Sourced first by every script: stops at the first failure and moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=scripts/lib/packages.sh
source scripts/lib/packages.sh

cores=$(getconf _NPROCESSORS_ONLN)

# Compiled objects and lint results are kept by their content, so any checkout can use them.
# shellcheck disable=SC2034  # It is read by the scripts that source this file.
cache=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/texkiln
export CCACHE_DIR=${CCACHE_DIR:-$cache/objects} CCACHE_BASEDIR=$PWD

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local tools=()
  ! command -v ccache >/dev/null || tools+=(CMAKE_CXX_COMPILER_LAUNCHER=ccache)
  ! command -v ninja >/dev/null || tools+=(CMAKE_GENERATOR=Ninja)
  env "${tools[@]}" cmake -S . -B "$1" --log-level=WARNING \
    -DTEXKILN_WERROR="${TEXKILN_WERROR:-OFF}" "${@:2}"
}

# build FOLDER TARGET [CMAKE_OPTION...]
build() {
  configure "$1" "${@:3}"
  cmake --build "$1" --parallel "$cores" --target "$2"
}
