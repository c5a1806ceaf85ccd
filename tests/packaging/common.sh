# shellcheck shell=bash disable=SC2034  # The variables are read by the scripts that source this.
# Sourced first by each test, whose argument is the build folder. Moves to a scratch folder.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset MAKEFLAGS DESTDIR

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Runs a command, with its output in $work/log, which is shown only if it fails.
quietly() {
  "$@" >"$work/log" 2>&1 || {
    cat "$work/log" >&2
    fail "$*"
  }
}

# expect_equal WHAT FOUND EXPECTED
expect_equal() {
  [[ $2 == "$3" ]] || fail "$1: found '$2', expected '$3'"
}

# install_to PREFIX: installs elsewhere and moves the tree, so nothing can lean on a recorded path.
install_to() {
  quietly cmake --install "$build" --prefix "$work/first-prefix"
  mv "$work/first-prefix" "$1"
}

# check_example FOLDER: examples/library, built there, gives what the built program does.
check_example() {
  local bake=("$build/texkiln" bake dunes --size 129 --seed 7) highest status=0
  "${bake[@]}" -o expected.png
  cmp expected.png "$1/assets/height.png" || fail "texkiln_bake() gave another file"
  highest=$("${bake[@]}" -o - --format csv | tr , '\n' | LC_ALL=C sort -g | tail -n 1)
  expect_equal "the library's bake" "$("$1/highest_point")" \
    "$(LC_ALL=C awk "BEGIN { printf \"129x129, highest point %g\", $highest }")"

  # The exception must keep its type on its way out of the library.
  echo 'out height = perlim()' >typo.kiln
  "$1/highest_point" typo.kiln 2>error || status=$?
  expect_equal "the status after a caught error" "$status" 2
  grep -q '^typo.kiln:1:14: error' error || fail "the error's text: $(<error)"
}
