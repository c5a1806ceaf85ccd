#include <cmath>
#include <random>

#include "base/exact_math.h"
#include "base/hash.h"
#include "base/make_error.h"
#include "base/number.h"
#include "base/span.h"
#include "base/suggest.h"
#include "platform/memory.h"
#include "platform/parallel.h"
#include "support/catch.h"
#include "support/worst.h"

namespace texkiln::test {

TEST_CASE("double-precision functions agree with libm") {
  std::mt19937_64 random(1);
  double worst = 0;
  const auto compare = [&](double ours, double theirs) {
    worst = worse(worst, std::abs(ours - theirs) / std::max(1.0, std::abs(theirs)));
  };
  for (int i = 0; i < 20000; ++i) {
    const double a = 8 * unit_interval(random()) - 4;
    const double b = 8 * unit_interval(random()) - 4;
    compare(exact::sin_turns(a), std::sin(a * exact::kTau));
    compare(exact::cos_turns(a), std::cos(a * exact::kTau));
    compare(exact::exp(a * 100), std::exp(a * 100));
    compare(exact::log(std::exp(a * 100)), std::log(std::exp(a * 100)));
    compare(exact::pow(std::abs(a), b), std::pow(std::abs(a), b));
    compare(exact::atan2(a, b), std::atan2(a, b));
  }
  CHECK(worst < 1e-14);
  CHECK(exact::sin_turns(0.5) == 0);
  CHECK(exact::cos_turns(-0.5) == -1);
  CHECK(exact::pow(-2, 11) == -2048);
  CHECK(std::isnan(exact::pow(-2, 0.3)));
}

TEST_CASE("the worst of some errors is not lost to a NaN") {
  const double nan = std::nan("");
  CHECK(worst_of(std::vector{1.0, 3.0, 2.0}) == 3);
  CHECK(std::isinf(worst_of(std::vector{1.0, nan, 2.0})));
  CHECK(std::isinf(worse(nan, 1)));
}

TEST_CASE("numbers are read strictly") {
  CHECK(parse_integer("0512") == 512);
  CHECK(parse_real(" +.5 ") == 0.5);
  CHECK(parse_unsigned("18446744073709551615") == UINT64_MAX);
  for (const char* text : {"", "nan", "inf", "1e999", "1,5", "0x10", "+-1", "1 2"}) {
    CHECK_FALSE(parse_real(text));
  }
  CHECK_FALSE(parse_unsigned("-1"));
  CHECK_FALSE(parse_unsigned("18446744073709551616"));
}

TEST_CASE("a diagnostic underlines its span") {
  const SourceFile file{"a.kiln", "# é\nh = é(frequency=2)\n"};
  CHECK(diagnostic({&file, 12, 21}, "error", "no", "hint") ==
        "a.kiln:2:7: error: no\n"
        "    2 | h = é(frequency=2)\n"
        "      |       ^~~~~~~~~ hint");

  const SourceFile wide{"b", std::string(5000, 'a') + "?" + std::string(5000, 'b')};
  const std::string message = diagnostic({&wide, 5000, 5001}, "error", "no");
  CHECK(message.size() < 300);
  const auto lines = split(message, "\n");
  CHECK(lines[1].find('?') == lines[2].find('^'));
}

TEST_CASE("suggestions are near or absent") {
  const std::vector<std::string> known = {"freq", "dims", "perlin"};
  CHECK(did_you_mean("frequency", known) == "did you mean `freq`?");
  CHECK(did_you_mean("Prelin", known) == "did you mean `perlin`?");
  CHECK(suggest_or_list("banana", known) == "choose from freq, dims or perlin");
}

TEST_CASE("a parallel loop reports its first failure") {
  for (const int threads : {1, 2, 7}) {
    CHECK(error_from([&] {
            parallel_for(100, threads, [](std::int64_t index, int) {
              if (index >= 40) throw bad_input("{}", index);
            });
          }) == "error: 40");
  }
}

TEST_CASE("memory that is not there is refused with the amount") {
  CHECK_THAT(error_from([] { require_memory(0x1p50, "this"); }, ErrorKind::resource),
             has("this needs 1.0 PiB"));
}

}  // namespace texkiln::test
