// Colours and the shaping functions, against their formulas in double.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/bake.h"
#include "support/catch.h"

namespace texkiln::test {
namespace {

using Numbers = std::vector<double>;

void check_at(double x, double y, const std::string& text, const Numbers& expected) {
  INFO(text << " at " << x << "," << y);
  const std::vector<float> found = sample(text, {{x, y}});
  REQUIRE(found.size() == expected.size());
  for (std::size_t c = 0; c < found.size(); ++c) CHECK(std::abs(found[c] - expected[c]) < 2e-5);
}

double saturate(double t) { return std::clamp(t, 0.0, 1.0); }
double ease(double t) { return saturate(t) * saturate(t) * (3 - 2 * saturate(t)); }
double linear(double level) { return std::pow((level / 255 + 0.055) / 1.055, 2.4); }

TEST_CASE("shaping functions follow their formulas") {
  for (const double x : {-1.3, -0.2, 0.1, 0.45, 0.8, 1.7}) {
    const auto check = [x](const char* text, double expected) {
      check_at(x, 0.3, text, {expected});
    };
    const double overlap = std::max(0.5 - std::abs(x - 0.3), 0.0);
    const double level = std::floor(4 * x);
    check("clamp(x)", saturate(x));
    check("mix(2, 5, x)", 2 + 3 * x);
    check("smoothstep(0, y, x)", ease(x / 0.3));
    check("smoothstep(1, 0, x)", ease(1 - x));
    check("remap(x, -1..1, 4..0)", 2 - 2 * x);
    check("remap(x, 0..y, 1..2, clamp=true)", 1 + saturate(x / 0.3));
    check("smin(x, y, 0.5)", std::min(x, 0.3) - overlap * overlap / 2);
    check("smax(x, y, 0.5)", std::max(x, 0.3) + overlap * overlap / 2);
    check("select(x > 0, sqrt(x), 7)", x > 0 ? std::sqrt(x) : 7);
    check("select(x, 1, 2, range=0..0.5)", x >= 0 && x <= 0.5 ? 1 : 2);
    check("select(x, 1, 0, range=0..1, falloff=0.25)", ease(2 * x + 0.5) * ease(2.5 - 2 * x));
    check("curve(x, [[0, 1], [0.5, 3], [1, 2]], interp=\"linear\")",
          1 + 2 * saturate(2 * x) - saturate(2 * x - 1));
    check("curve(x, [[-9, 0], [0, 0], [1, 1], [9, 1]])", ease(x));
    check("terrace(x, steps=4)", level / 4);
    check("terrace(x, steps=4, smooth=0.5)", (level + ease(2 * (4 * x - level) - 1)) / 4);
    check("pingpong(x)", std::acos(std::cos(M_PI * x)) / M_PI);
    check("fract(x)", x - std::floor(x));
    check("ramp(x, [[0, 1], [0.4, 3], [0.4, 5], [1, 2]])",
          x < 0.4 ? 1 + 2 * saturate(x / 0.4) : 5 - 3 * saturate((x - 0.4) / 0.6));
    check("ramp(x, [0, 2], interp=\"smoothstep\")", 2 * ease(x));
  }
}

TEST_CASE("round, ceil, sign and tan are right for constants, coordinates and floats") {
  for (const float x :
       {-2.5F, -1.25F, -0.5F, -1e-10F, 0.0F, 0.49999997F, 0.5F, 1.0F, 2.5F, 8388609.0F}) {
    const double exact = x;
    for (const std::string& given :
         {fmt::format("{}", exact), std::string("x"), std::string("max(x, -9)")}) {
      const auto check = [&](const char* name, double expected) {
        check_at(exact, 0, fmt::format("{}({})", name, given), {expected});
      };
      check("round", std::floor(exact + 0.5));
      check("ceil", std::ceil(exact));
      check("sign", x == 0 ? 0 : std::copysign(1, exact));
      if (x < 100) check("tan", std::tan(exact));
    }
  }
  CHECK(bake("round(4 * u) - ceil(4 * u)", {{"size", "8"}, {"wrap", "x"}}).at(0, 0) == -1);
}

TEST_CASE("colours are linear inside, and have members") {
  check_at(0, 0, "\"#8A8178\"", {linear(0x8A), linear(0x81), linear(0x78)});
  check_at(0, 0, "\"#f048\"", {1, 0, linear(0x44), 0x88 / 255.0});
  check_at(0.25, 0, "mix(\"#f00\", \"#00f\", x)", {0.75, 0, 0.25});
  check_at(0.75, 0, "ramp(x, [\"#f00\", \"#0f0\", \"#00f\"])", {0, 0.5, 0.5});
  check_at(1, 2, "luminance(rgb(x, y, 3))", {0.2126 + 2 * 0.7152 + 3 * 0.0722});
  check_at(1, 2, "c = rgb(x, y, 3); pack(c.a, c.b, c.g, c.r)", {1, 3, 2, 1});
  check_at(1, 2, "pack(x, b=y)", {1, 0, 2});
  check_at(0.5, 0, "with_alpha(\"#fff\", x)", {1, 1, 1, 0.5});
  check_at(0.5, 0, "with_alpha(\"#fff0\")", {1, 1, 1});
}

TEST_CASE("OKLab has Ottosson's lightness and hue") {
  // A grey's lightness is its cube root, and that of pure red is 0.627955.
  const auto grey = [](double lightness) { return Numbers(3, std::pow(lightness, 3)); };
  check_at(0.4, 0, "ramp(x, [\"#000\", \"#fff\"], space=\"oklab\")", grey(0.4));
  check_at(0, 0, "adjust(\"#f00\", saturation=x)", grey(0.627955));
  check_at(0.5, 0, "adjust(\"#fff\", lightness=x)", grey(0.5));
  check_at(70, 0, "rgb(0.4, 0.3, 0.2, 0.5) |> adjust(hue=x) |> adjust(hue=360 - x)",
           {0.4, 0.3, 0.2, 0.5});
  const std::vector<float> yellower = sample("adjust(rgb(0.4, 0.2, 0.2), hue=80)", {{}});
  CHECK(yellower[1] > 1.5 * yellower[2]);
}

TEST_CASE("blending follows the W3C's Compositing and Blending") {
  for (const double b : {0.1, 0.4, 0.9}) {
    for (const double s : {0.2, 0.7}) {
      const double d = b <= 0.25 ? ((16 * b - 12) * b + 4) * b : std::sqrt(b);
      const std::map<std::string, double> modes = {
          {"normal", s},
          {"multiply", b * s},
          {"screen", 1 - (1 - b) * (1 - s)},
          {"overlay", b <= 0.5 ? 2 * b * s : 1 - 2 * (1 - b) * (1 - s)},
          {"soft_light", s <= 0.5 ? b - (1 - 2 * s) * b * (1 - b) : b + (2 * s - 1) * (d - b)},
          {"add", b + s},
          {"subtract", std::max(b - s, 0.0)},
          {"darken", std::min(b, s)},
          {"lighten", std::max(b, s)},
          {"difference", std::abs(b - s)}};
      for (const auto& [mode, blended] : modes) {
        check_at(b, s, fmt::format("blend(x, y, \"{}\", opacity=0.25)", mode),
                 {0.75 * b + 0.25 * blended});
        // The base has alpha 0.6 and the top 0.5, so together they have 0.8.
        const double over = (0.5 * 0.4 * s + 0.5 * 0.6 * blended + 0.5 * 0.6 * b) / 0.8;
        check_at(b, s, fmt::format("blend(rgb(x, x, x, 0.6), rgb(y, y, y, 0.5), \"{}\")", mode),
                 {over, over, over, 0.8});
      }
    }
  }
}

}  // namespace
}  // namespace texkiln::test
