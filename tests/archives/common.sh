# shellcheck shell=bash
# Sourced first by each test, whose first argument is a folder with the `texkiln` to test. Moves to
# a scratch folder.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../packaging/common.sh"
PATH=$build:$PATH

# expect_status STATUS TEXT COMMAND...: the command exits so, and says TEXT on standard error.
expect_status() {
  local status=0
  "${@:3}" >/dev/null 2>"$work/said" || status=$?
  expect_equal "the status of ${*:3}, which said $(<"$work/said")" "$status" "$1"
  grep -qF -- "$2" "$work/said" || fail "${*:3} did not say '$2', but: $(<"$work/said")"
}

# expect_files NAME...: the current folder and those below hold just these, hidden ones included.
expect_files() {
  expect_equal "the files" "$(find . -type f -printf '%P\n' | LC_ALL=C sort)" \
    "$(printf '%s\n' "$@" | LC_ALL=C sort)"
}

# expect_licences FOLDER NAME...: of these source packages, and of those that both archives have.
expect_licences() {
  local name
  for name in "${@:2}" cli11 fmtlib highway imath lerc lib{deflate,iconv,jpeg-turbo,png,stb,webp,zstd} \
    nlohmann openexr tiff tinyexr xz-utils; do
    grep -qi copyright "$1/licences/$name"*.txt || fail "there is no licence of $name"
  done
  grep -q 'GNU LESSER' "$1/licences/common/LGPL-2.1.txt" || fail "the LGPL's text is missing"
}

# Runs each function whose name starts with test_, in an empty folder of its own.
run_tests() {
  local test passed=0 failed=0
  for test in $(compgen -A function test_); do
    mkdir "$test"
    (cd "$test" && "$test") &
    if wait $!; then passed=$((passed + 1)); else failed=$((failed + 1)) && echo "  in $test" >&2; fi
  done
  echo "$passed passed, $failed failed"
  ((failed == 0 && passed > 0))
}
