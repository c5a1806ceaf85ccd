#include "images/studio.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sstream>

#include "support/paths.h"
#include "support/worst.h"

namespace texkiln::test {
namespace {

template <class Sample>
Numbers samples_in(const std::string& bytes) {
  std::vector<Sample> samples(bytes.size() / sizeof(Sample));
  std::memcpy(samples.data(), bytes.data(), samples.size() * sizeof(Sample));
  return {samples.begin(), samples.end()};
}

std::string without_note(const Outcome& outcome) {
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK_THAT(outcome.err, !has("note:"));
  return outcome.out;
}

}  // namespace

Studio::Studio() { std::filesystem::copy(source_folder() + "/tests/images/cases", path()); }

Outcome Studio::bake(const std::string& text, const std::string& flags) const {
  return run(fmt::format("texkiln bake -e '{}' {} --format csv -o -", text, flags));
}

Numbers Studio::floats(const std::string& text, const std::string& flags) const {
  return numbers_in(without_note(bake(text, flags)));
}

Numbers Studio::levels(const std::string& text, const std::string& flags, int bits) const {
  const std::string bytes = without_note(
      run(fmt::format("texkiln bake -e '{}' {} --format r{} -o -", text, flags, bits)));
  return bits == 8 ? samples_in<std::uint8_t>(bytes) : samples_in<std::uint16_t>(bytes);
}

std::string Studio::refusal(const std::string& text, const std::string& flags) const {
  const Outcome outcome = bake(text, flags);
  CHECK(outcome.status == 2);
  return outcome.err;
}

Numbers Studio::read_by_gdal(const std::string& name) const {
  return samples_in<double>(output_of(fmt::format(
      "gdal_translate -q -of ENVI -ot Float64 -co INTERLEAVE=BIP {} gdal.bin && cat gdal.bin",
      name)));
}

Numbers Studio::gdal_says(const std::string& name, const std::string& filter) const {
  return numbers_in(output_of(fmt::format("gdalinfo -json {} | jq '{}'", name, filter)));
}

bool Studio::same(const std::string& operands) const {
  const Outcome outcome = run("texkiln compare " + operands);
  UNSCOPED_INFO(outcome.err);
  return outcome.status == 0;
}

Numbers numbers_in(const std::string& text) {
  std::string spaced = text;
  std::ranges::replace(spaced, ',', ' ');
  std::istringstream words(spaced);
  Numbers numbers;
  for (double number = 0; words >> number;) numbers.push_back(number);
  return numbers;
}

double farthest(const Numbers& found, const Numbers& expected) {
  REQUIRE_FALSE(found.empty());
  REQUIRE_FALSE(expected.empty());
  REQUIRE(found.size() % expected.size() == 0);
  double gap = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    gap = worse(gap, std::abs(found[i] - expected[i % expected.size()]));
  }
  return gap;
}

}  // namespace texkiln::test
