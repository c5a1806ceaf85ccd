// The grammar, names, files and messages of the language.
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
                {"x * 0,5", "decimal point"},
                {"perlin(freq=0,5)", "decimal point"},
                {"clamp(x, 0,5)", "decimal point"},
                {"mix(x,y,0,5)", "decimal point"},
                {"profile([0, 0,5, 1])", "decimal point"},
                {"param a = 1,5", "decimal point"},
                {"x ** 2", "type ^"},
                {"2x", "type *"},
                {"0 < x < 1", "do not chain"},
                {"a = x\n  + y\na", "end of the line above"},
                {"x |> abs() + 1", "in brackets"}});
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
