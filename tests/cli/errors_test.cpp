// One run reports every independent error in a preset.
#include <fmt/format.h>

#include "check_output.h"

namespace texkiln::test {
namespace {

/// Prints the line and column of each error. `text` is a format for printf.
std::string places_of_errors(std::string_view text, std::string_view flags = "") {
  return fmt::format(
      "printf '{}' >p.kiln; {{ texkiln bake p.kiln {} -o out/ --json 2>/dev/null || true; }} | "
      "jq -r '.errors[] | \"\\(.line):\\(.column)\"'",
      text, flags);
}

}  // namespace

TEST_CASE("errors of syntax, names and types come together, in the order of the text") {
  check_output({
      {places_of_errors(
           R"(a = perlin(freq="x")\nb = 2 +* 3\nc = simplx()\nd = worley(jiter=1)\nout e = u)"),
       "1:17 2:8 3:5 4:12"},
      {places_of_errors(R"(a = "é" ? 1; b = nope # é\nout c = v)"), "1:9 1:18"},
      {places_of_errors(R"(canvas size=big\nparm k = 1\nout a = k * u\nout b = nope)"),
       "1:13 2:1 4:9"},
      {"printf 'a = one\\nb = two' >p.kiln; { texkiln bake p.kiln -o out/ 2>&1 || echo $?; } | "
       "grep -Eo '^(p.kiln:[0-9:]+|2$)'",
       "p.kiln:1:5: p.kiln:2:5: 2"},
      {"seq 30 | sed 's/.*/a& = nope/' >p.kiln; { texkiln bake p.kiln -o out/ 2>&1 || true; } | "
       "grep -c error:",
       "20"},
  });
}

TEST_CASE("an error is not repeated in what depends on it") {
  check_output({
      {places_of_errors(R"(a = 1 +* 2\nb = a *\n  2\n  |> abs()\nout c = b\nassert mean(c) > 0)"),
       "1:8"},
      {places_of_errors(R"(fn f(t) = t + nope\nout a = f(1)\nout b = f(2))"), "1:15"},
      {places_of_errors(R"(use "absent.kiln"\nout a = from_there(1))"), "1:5"},
      {places_of_errors(R"(a = max(1, 2\nb = 3\nout c = a + b)"), "2:1"},
      // A named argument and a member are not the values of the same name.
      {places_of_errors(R"(freq = nope\nout a = perlin(freq=other))"), "1:8 2:21"},
  });
}

TEST_CASE("the other errors are those of the preset as it was set") {
  const char* text =
      R"(param k = 1 +* 2\nparam kind = "wrong"\nout a = worley(feature=kind)\nout b = nope)";
  check_output({{places_of_errors(text), "1:14 3:24 4:9"},
                {places_of_errors(text, "--set kind=f2 --set k=3"), "1:14 4:9"}});
}

TEST_CASE("JSON gives an error's message, hint and calls, in a batch too") {
  const std::string write =
      R"(printf 'use "std"\nout a = grain(octaves="x")\nout b = simplx()' >p.kiln; )";
  check_output({
      {write + "{ texkiln bake p.kiln -o out/ --json 2>/dev/null || true; } | "
               "jq -c '.errors | [.[0].calls, .[1].file, .[1].hint]'",
       R"([[{"file":"p.kiln","line":2,"column":9}],"p.kiln","did you mean `simplex`?"])"},
      {write + "{ texkiln bake p.kiln clouds --size 8 -o out/ --json 2>/dev/null || true; } | "
               "jq '.failures[0].errors | length'",
       "2"},
  });
}

}  // namespace texkiln::test
