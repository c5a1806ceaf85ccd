// Short scripts, and the words that they must print.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "support/catch.h"
#include "support/shell.h"

namespace texkiln::test {

/// `csv` prints a bake's values, `levels` its bytes, `field` a number or string of a JSON report,
/// and `made` the files of the folder. `two` is a preset with two outputs.
inline const std::string kHelpers = R"sh(set -eo pipefail
bake() { texkiln bake --size 4 "$@"; }
csv() { texkiln bake --size 2x1 -o - --format csv "$@"; }
levels() { texkiln bake --size 2x1 -o - --format raw --bits 8 "$@" | od -An -tu1; }
field() { sed -n "s/^ *\"$1\": \"*\([^\",]*\).*/\1/p"; }
made() { find . -type f -printf '%P\n' | LC_ALL=C sort; }
differ() { ! cmp -s "$1" "$2"; }
two='out a = u; out b = 1 - u'
)sh";

/// Runs each script in a new folder, and compares the words that it prints.
inline void check_output(std::initializer_list<std::pair<std::string, const char*>> cases) {
  for (const auto& [script, expected] : cases) {
    const Outcome outcome = Shell().run(
        fmt::format("{}{{ {}\n}} | xargs -0 echo | tr -s ' \\n' ' '", kHelpers, script));
    INFO(script << "\n" << outcome.err);
    CHECK(outcome.status == 0);
    const std::size_t first = outcome.out.find_first_not_of(' ');
    CHECK(outcome.out.substr(std::min(first, outcome.out.size())) == expected + std::string(" "));
  }
}

}  // namespace texkiln::test
