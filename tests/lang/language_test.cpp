// The grammar, names, files and messages of the language.
#include <fmt/format.h>

#include "bake/baker.h"
#include "bake/source.h"
#include "support/bake.h"
#include "support/catch.h"
#include "support/temp_folder.h"
#include "texkiln/texkiln.h"

namespace texkiln::test {
namespace {

/// At x = 2, y = 3.
float value_of(const std::string& text) { return sample(text, {{2, 3}}).at(0); }

float first_pixel(Preset& preset) { return preset.set_canvas("size", "1").bake().samples.at(0); }

float value_of_file(const std::filesystem::path& path) {
  Preset preset = Preset::from_file(path);
  return first_pixel(preset);
}

/// All that a bake to files warns of, 16 pixels across unless the text says otherwise.
std::string warnings_of(const std::string& text, const Settings& params = {}) {
  const TempFolder folder;
  Preset preset = Preset::from_text(text);
  if (text.find("size=") == std::string::npos) preset.set_canvas("size", "16");
  for (const auto& [name, value] : params) preset.set(name, value);
  const Report report = preset.bake_files({.path = folder.path(), .format = "exr"});
  std::string all;
  for (const std::string& warning : report.warnings) all += warning + "\n";
  return all;
}

/// Each text with a part of its warning, or with "" if it must have none.
void check_warnings(std::initializer_list<std::array<const char*, 2>> cases) {
  for (const std::array<const char*, 2>& each : cases) {
    const std::string warnings = warnings_of(each[0]);
    CAPTURE(each[0], warnings);
    CHECK_THAT(warnings, has(each[1]));
    CHECK(warnings.empty() == (*each[1] == '\0'));
  }
}

struct Case {
  const char* text;
  float value;
};

void check_values(std::initializer_list<Case> cases) {
  for (const Case& each : cases) {
    INFO(each.text);
    CHECK(value_of(each.text) == each.value);
  }
}

void check_errors(std::initializer_list<std::array<const char*, 2>> cases) {
  for (const std::array<const char*, 2>& each : cases) {
    INFO(each[0]);
    CHECK_THAT(error_from([&] { bake(each[0]); }), has(each[1]));
  }
}

TEST_CASE("operators bind in the stated order, for constants and pixels alike") {
  check_values({{"-2^2", -4},
                {"-x^2", -4},
                {"2^3^2", 512},
                {"2^-1", 0.5},
                {"1 + x * y", 7},
                {"(1 + x) * y", 9},
                {"12 / x / y", 2},
                {"10 - x - y", 5},
                {"-7 % 3", 2},
                {"-7 % y", 2},
                {"7 % -y", -2},
                {"2 * 7 % 4", 2},
                {"x + 2 < y + 2", 1},
                {"x >= y", 0},
                {"x != y", 1},
                {"x == 2", 1},
                {"-rgb(1, x, y).g^2", -4},
                {"remap(y, 1 + 1..2 * 2, 0..8)", 4},
                {"x - y |> abs()", 1},
                {"x < y |> mix(5, 0.5)", 3},
                {".5 + 5. + 25e-2 + 1E1", 15.75}});
}

TEST_CASE("a pipe fills the subject, and arguments go by position or name") {
  check_values({{"x |> step(1)", 1},
                {"x |> step(3)", 0},
                {"x |> smoothstep(0, 4)", 0.5},
                {"x |> smoothstep(hi=4, lo=0)", 0.5},
                {"x |> mix(t=0.25, b=6) |> min(9, 8)", 3},
                {"fn less(a, b=1) = a - b; y |> less(x)", 1},
                {"fn f(a, b=a * 2) = b; f(y)", 6},
                {"fn f(a, b) = a - b; f(b=x, a=10)", 8},
                {"smoothstep(0,4, x)", 0.5}});
}

TEST_CASE("a statement goes on inside brackets, after an operator and before a pipe") {
  check_values({{"a = 1 -\n x\na", -1},
                {"a = max(1,\n # why\n y\n)\na", 3},
                {"a = (1\n + x)\na", 3},
                {"a = -x # why\n\n  |> abs()\na", 2},
                {"a = 1\n-x", -2},
                {"a = 1;; b = 2; a + b;", 3},
                {"a = [1, #add\n 2]; x", 2},
                {"canvas size=8, origin=[1, 2], extent=4\nu", 0.25}});
}

TEST_CASE("users' names shadow built-in ones, and functions have their own") {
  check_values({{"x = 7; x", 7},
                {"pi = 3; pi", 3},
                {"fn sin(a) = a; sin(x)", 2},
                {"abs = abs(-x); abs", 2},
                {"fn a() = 1; a = a() + 1; a", 2},
                {"out b = a + 1; out a = x", 3},
                {"a = 1; fn f(a) = a; f(5)", 5},
                {"fn f() = x; fn g(x) = f(); g(9)", 2},
                {"out a = x; y", 3},
                {"param = 1; out = 2; assert = 3; param + out + assert", 6}});
}

TEST_CASE("an error has a place, the line, a caret and a suggestion") {
  CHECK(error_from([] { bake("# Alps\npeaks  = ridged(simplex(frequency=1/1800), octaves=9)"); }) ==
        "<text>:2:25: error: `simplex` has no parameter `frequency`\n"
        "    2 | peaks  = ridged(simplex(frequency=1/1800), octaves=9)\n"
        "      |                         ^~~~~~~~~ did you mean `freq`?");
  const std::string blanks(5000, ' ');
  const std::string trimmed = error_from([&] { bake(blanks + "oops" + blanks); });
  CHECK_THAT(trimmed, has(":1:5001: "));
  CHECK(trimmed.size() < 300);
}

TEST_CASE("mistakes get a message that says what to type") {
  check_errors({{"prelin()", "did you mean `perlin`?"},
                {"rock = 1; rokc", "did you mean `rock`?"},
                {"perlin", "`perlin()`"},
                {"worley(metric=manhattan)", "in quotes"},
                {"worley(metric=\"manhatan\")", "did you mean `manhattan`?"},
                {"parm a = 1", "did you mean `param`?"},
                {"canvas sise=4", "did you mean `size`?"},
                {"mix(“#fff”, 0, u)", "straight double quotes"},
                {"x − 1", "plain minus"},
                {"mix(#f00, #00f, u)", "in quotes: \"#f00\""},
                {"a = #8a8178\nb = 1", ":1:5:"},
                {"x ** 2", "type ^"},
                {"2x", "type *"},
                {"0 < x < 1", "do not chain"},
                {"a = x\n  + y\na", "end of the line above"},
                {"x |> abs() + 1", "in brackets"}});
}

TEST_CASE("a decimal comma is refused or pointed out, and other commas need no space") {
  for (const char* text : {"x * 0,5", "perlin(freq=0,5)", "mix(x,y,0,5)", "param a = 1,5",
                           "max(x, 0,5)", "x |> min(0,5)", "translate(x,0,05)", "rotate(x, 22,5)",
                           "perlin(2,5)", "ramp(x, [[0,5, 1], [1, 0]])"}) {
    INFO(text);
    CHECK_THAT(error_from([&] { bake(text); }), has("decimal point"));
  }
  CHECK_THAT(error_from([] { bake("remap(x,0,1,0,10)"); }), has("0..1") && !has("decimal"));
  check_values({{"clamp(x, 0,1)", 1},
                {"clamp(x, lo=2.5, hi=3)", 2.5},
                {"clamp(-x, lo=0.5)", 0.5},
                {"profile([0,1, 2,3])", 2},
                {"translate(x + y, 1,3)", 1},
                {"min(3,1,2)", 1}});
  check_warnings({{"clamp(x, 0,1)", ""},
                  {"x |> clamp(0,1)", ""},
                  {"translate(x,1,2)", ""},
                  {"rgb(1,0,0, u)", ""},
                  {"a1 = u; max(a1,0, v)", ""},
                  {"profile([0,1,2,3])", ""},
                  {"warp(u, by=[1,0], amount=0.1)", ""},
                  {"profile([0,1, 2,3])", "read as two numbers"},
                  {"translate(x, 0,5)", "read as two numbers"},
                  {"x |> smin(0,5)", "read as two numbers"},
                  {"min(x,1,5)", "read as two numbers"}});
  CHECK_THAT(warnings_of("param p = [1]; profile(p)", {{"p", "[0,5, 1]"}}), has("two numbers"));
}

TEST_CASE("what has no meaning is refused, used or not") {
  check_errors({{"a = 1; a = 2; a", "defined twice"},
                {"a = b; b = a; 1", "through itself"},
                {"fn f(a) = g(a); fn g(a) = f(a); 1", "through itself"},
                {"fn f() = nothing; 1", "unknown name"},
                {"version 2\n@", "language version 2"},
                {"x; y", "only the last"},
                {"a = 1", "no output"},
                {"0..1", "not a range"},
                {"perlin(2, freq=3)", "given twice"},
                {"mix(1, 2)", "needs `t`"},
                {"perlin(freq=0)", "above 0"},
                {"perlin(freq=x)", "a constant"},
                {"fbm(perlin(), octaves=2.5)", "whole number"},
                {"fbm(perlin(), antialias=true)", "not a switch"},
                {"param on = true; ridged(perlin(), antialias=on)", "not a switch"},
                {"perlin(seed=9007199254740993 + 0)", "whole number"},
                {"clamp(x, 1)", "needs `hi`"},
                {"clamp(x, 1, 0)", "`lo` is above `hi`"},
                {"select(x, 1, 0, range=1..0)", "lower end first"},
                {"select(x, 1, 0, range=0..1, falloff=-1)", "a number from 0,"},
                {"blend(x, y, opacity=50)", "from 0 to 1"},
                {"out a = x; out a", "an output already"},
                {"out a", "unknown name"},
                {"param f = 0 in 1..8; perlin(freq=f)", "not in 1..8"},
                {"scale(u, 1e-320)", "at pixel (0, 0)"},
                {"param a = x; a", "a constant"},
                {"\"#fff\" + pack(1, 2)", "cannot combine"},
                {"pack(1, 2).b", "no `.b`"},
                {"out c(range=0..1) = \"#fff\"", "only numbers"},
                {"out h(range=1..0) = x", "lower first"},
                {"sqrt(u - 0.5)", "NaN at pixel (0, 0)"},
                {"assert u < 2; u", "one value for the whole canvas"}});
}

TEST_CASE("a param is set within its type and range") {
  const auto with = [](const char* name, const char* value) {
    Preset preset = Preset::from_text(
        "param a = 1 in 0..4; param b = 2 * a; param c = \"#000\"\n"
        "param m = \"f1\" in [\"f1\", \"f2\"]; b + c.r");
    return first_pixel(preset.set(name, value));
  };
  CHECK(with("a", "3/2") == 3);
  CHECK(with("b", "-1") == -1);
  CHECK(with("c", "#FF0000") == 3);
  CHECK(with("m", "\"f2\"") == 2);
  for (const std::array<const char*, 3>& bad :
       std::initializer_list<std::array<const char*, 3>>{{"a", "5", "not in 0..4"},
                                                         {"a", "x", "takes a number"},
                                                         {"a", "0/0", "takes a number"},
                                                         {"a", "1,5", "decimal point"},
                                                         {"c", "red", "takes a colour"},
                                                         {"m", "f3", "not in ["},
                                                         {"d", "1", "no param `d`"}}) {
    CHECK_THAT(error_from([&] { with(bad[0], bad[1]); }), has(bad[2]));
  }
}

TEST_CASE("a list or a range that is set without its marks is shown with them") {
  const auto error_of = [](const char* name) {
    return error_from([&] {
      warnings_of("param p = [1, 2]; param r = 0..1; remap(profile(p), r)", {{name, "1,2"}});
    });
  };
  CHECK_THAT(error_of("p"), has("takes a list, such as [1, 2]"));
  CHECK_THAT(error_of("r"), has("takes a range, such as 0..1"));
}

TEST_CASE("a param that changes nothing gets a warning") {
  check_warnings({{"param a = 1; u", "nothing reads param `a`"},
                  {"param a = 1; out h(range=0..a) = u", ""},
                  {"use \"marble\"; param veins = 3; u", "hides the param of <marble>"},
                  {"use \"marble\"; veins = 3; u", "--set veins="},
                  {"use \"marble\"; stone = 3; u", "hides the value of <marble>"},
                  {"use \"marble\"; param veins = 3; u * veins", ""},
                  {"use \"marble\"; u", ""}});
}

TEST_CASE("a range may name a value that comes from its own, in any order") {
  check_values(
      {{"param a = 1 in 0..b; b = 2 * a; b", 2}, {"b = 2 * a; param a = 1 in 0..b; b", 2}});
}

TEST_CASE("`out NAME` passes a value on, with its range") {
  const TempFolder folder;
  const auto bake_height = [&](Preset preset) {
    preset.set_canvas("size", "32").set_canvas("wrap", "xy");
    const Report report = preset.bake_files({.path = folder.path(), .format = "r16"});
    const auto height = std::ranges::find(report.files, "height", &FileReport::name);
    REQUIRE(height != report.files.end());
    return std::tuple(height->range, height->min, height->max);
  };
  CHECK((bake_height(Preset::from_text("use \"marble\"; out height")) ==
         bake_height(Preset::built_in("marble"))));
  folder.write("base.kiln", "top = 5; out height(range=0..top) = 4 + sin(tau * u)");
  const auto range_of = [&](const std::string& line) {
    return *std::get<0>(
        bake_height(Preset::from_file(folder.write("a.kiln", "use \"base.kiln\"\n" + line))));
  };
  CHECK(range_of("out height") == std::array{0.0, 5.0});
  CHECK(range_of("out height(range=3..6)") == std::array{3.0, 6.0});
  CHECK_THAT(error_from([&] { range_of("out height = height"); }), has("`out height` with no `=`"));
  check_errors({{"use \"marble\"; out height = height", "`out height` with no `=`"}});
  check_values({{"out b; b = x + y", 5}});
}

TEST_CASE("a lattice that must shrink to half its size or less to tile gets a warning") {
  check_warnings({{"canvas wrap=xy; perlin(freq=0.2)", "5 times finer along x"},
                  {"canvas wrap=xy; fbm(value(freq=0.5))", "from 0.5 to 1"},
                  {"canvas wrap=xy size=64x4; worley()", "4 times finer along y"},
                  {"canvas wrap=xy; simplex() |> scale(100)", "times finer"},
                  {"canvas wrap=x; profile([0, 1, 3])", "3 times finer"},
                  {"canvas wrap=xy; checker(freq=0.8)", "2.5 times finer"},
                  {"canvas wrap=xy; stripes(freq=0.25)", "4 times finer"},
                  {"canvas wrap=xy; bricks(columns=0.25, rows=4)", "4 times finer"},
                  {"canvas wrap=xy; fbm(simplex(freq=1.3), lacunarity=2.1, antialias=0)", ""},
                  {"canvas wrap=xy; stripes(freq=3, angle=2)", ""},
                  {"canvas wrap=xy size=64x1; perlin()", ""},
                  {"canvas wrap=x size=64x4; perlin()", ""},
                  {"perlin(freq=0.2)", ""}});
}

TEST_CASE("a flat output gets a warning that names its own cause") {
  for (const char* flat :
       {"perlin(freq=32)", "perlin(freq=32, dims=1)", "perlin(freq=32, dims=4)",
        "improved_perlin(freq=32)", "worley(freq=16, jitter=0)", "checker(freq=32)",
        "stripes(freq=16)", "bricks(16, 16, offset=0)", "profile([0, 1], freq=32)",
        "fbm(perlin(freq=32), antialias=0, decorrelate=false)"}) {
    INFO(flat);
    CHECK_THAT(warnings_of(fmt::format("out a = simplex(); out b = {}", flat)),
               has("`b` is constant") && has("falls on the lattice") && !has("simplex"));
  }
  const std::string others = "out a = u + perlin(freq=32) + fbm(perlin(freq=99))\n";
  CHECK_THAT(warnings_of(others + "out b = u > 2"), has("look for a clamp"));
  CHECK(warnings_of(others + "out b = 0").empty());
  CHECK_THAT(warnings_of("out a = u; out b = fbm(perlin(freq=99))"), has("too fine"));
}

TEST_CASE("a long chain needs few registers, whichever side the earlier line is on") {
  for (const char* step :
       {"mix(a{1}, perlin(seed={0}), 0.1)", "0.1 * perlin(seed={0}) + 0.9 * a{1}",
        "select(perlin(seed={0}) > 0, u, a{1})", "max(perlin(seed={0}), v, a{1})",
        "blend(perlin(seed={0}), a{1})", "ramp(perlin(seed={0}), [u, a{1}])"}) {
    std::string text = "a0 = u\n";
    for (int i = 1; i <= 1000; ++i) {
      text += fmt::format(fmt::runtime("a{0} = " + std::string(step) + "\n"), i, i - 1);
    }
    Source source;
    source.load_text(text + "a1000", "<text>");
    Baker baker(source.graph(), {});
    INFO(step);
    CHECK(make_tape(baker.lower(source.graph().outputs[0]).channels).registers.size() < 80);
  }
}

TEST_CASE("a bare expression is named by its type") {
  CHECK(Preset::from_text("u").outputs().at(0).name == "height");
  CHECK(Preset::from_text("\"#fff\"").outputs().at(0).name == "color");
  CHECK(Preset::from_text("normal(u)").outputs().at(0).name == "normal");
  CHECK(Preset::from_text("out a = u; v").outputs().size() == 1);
}

TEST_CASE("a failed assertion gives the measured value") {
  CHECK(bake("assert mean(u) == 0.5; assert maximum(u) < 1; u").width == 32);
  const std::string failure = error_from(
      [] { bake("assert share(u < 0.25) >= 0.6, \"too steep\"; u"); }, ErrorKind::check_failed);
  CHECK_THAT(failure, has("too steep") && has("0.25 >= 0.6 is false"));
}

TEST_CASE("use is relative to its file, and shadowing stops there") {
  const TempFolder folder;
  folder.write("lib/base.kiln", "param k = 2\nfn size(a) = abs(a) * k");
  folder.write("lib/left.kiln", "use \"base.kiln\"\nleft = size(-1)");
  folder.write("right.kiln", "use \"lib\\..\\lib\\base.kiln\"\nout right = size(-10)");
  Preset diamond = Preset::from_file(folder.write(
      "top.kiln",
      "use \"lib/left.kiln\"; use \"right.kiln\"\nfn abs(a) = 0\nout sum = left + right"));
  CHECK(diamond.outputs().size() == 1);
  CHECK(first_pixel(diamond) == 22);
  CHECK(first_pixel(diamond.set("k", "3")) == 33);

  folder.write("b.kiln", "use \"a.kiln\"");
  const auto error_of = [&](const char* text) {
    return error_from([&] { value_of_file(folder.write("a.kiln", text)); });
  };
  CHECK_THAT(error_of("use \"b.kiln\"; 1"), has("cycle"));
  CHECK_THAT(error_of("use \"c.kiln\"; 1"), has("a.kiln:1:5") && has("No such file"));
  CHECK_THAT(error_of("use \"right.kiln\"; k = 1; k"), has("defined twice"));
  check_values({{"use \"std\"; signed(x)", 3},
                {"use \"std\"; fn signed(a) = 9; signed(x)", 9},
                {"use \"std\"; fn clamp(a) = 9; unsigned(x)", 1}});
}

TEST_CASE("renaming, reordering and inlining change no pixel") {
  const Image plain =
      bake("a = fbm(perlin()); b = worley(); out h = warp(a, by=b, amount=0.1) + a");
  CHECK(
      same_bits(plain, bake("out h = warp(q, by=p, amount=0.1) + q; p = worley(); idle = white()\n"
                            "q = fbm(perlin())")));
  CHECK(same_bits(plain, bake("fn f() = perlin() |> fbm()\n"
                              "(f() |> warp(amount=0.1, by=worley())) + fbm(perlin())")));
  CHECK(!same_bits(bake("perlin()"), bake("perlin(seed=1)")));
}

TEST_CASE("a preset gives the same pixels however it was saved") {
  const std::string text =
      "# Hills\ncanvas extent=2\nparam f = 0.5 # Cells\nperlin(freq=f)\n  |> abs\n";
  const auto replaced = [&](char from, const std::string& to) {
    std::string result;
    for (const char c : text) result += c == from ? to : std::string(1, c);
    return result;
  };
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char c : replaced('\n', "\r\n")) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  for (const std::string& saved :
       {replaced('\n', "\r\n"), replaced('\n', "\r"), "\xEF\xBB\xBF" + text, little, big,
        replaced('H', "\xE9\xB0"), replaced(' ', "\t"), replaced('0', ""), replaced('5', "05e1"),
        text.substr(0, text.size() - 1)}) {
    CHECK(same_bits(bake(saved), bake(text)));
  }
}

}  // namespace
}  // namespace texkiln::test
