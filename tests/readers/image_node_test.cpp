// What the readers give, seen through the program.
#include <fmt/format.h>

#include "readers/foreign_files.h"
#include "support/catch.h"
#include "support/shell.h"

namespace texkiln::test {
namespace {

TEST_CASE("image() gives signed samples as stored, in a colour too", "[program]") {
  const Shell shell;
  write_tiff(shell / "a.tif", {.channels = 3, .sample_format = 2, .photometric = 2},
             std::vector<double>(std::size_t{3} * kWidth * kHeight, 900));
  CHECK(shell.output_of(R"(texkiln bake -e 'image("a.tif")' --size 1 --format csv -o -)") ==
        "900,900,900\n");
}

TEST_CASE("image() reads every headerless file that texkiln writes", "[program]") {
  const Shell shell;
  const auto bake = [&](const std::string& text, const std::string& flags) {
    return shell.run(fmt::format("texkiln bake -e 'out a = {}' --size 6x4 {}", text, flags));
  };
  for (const auto& [name, flags, more] : {std::tuple("r8", "", ""),
                                          {"r16", "", ""},
                                          {"r32", "", ""},
                                          {"csv", "", ""},
                                          {"raw", "", ""},
                                          {"raw", "--bits 8", "bits=8,"}}) {
    for (const auto& [source, shape] : {std::pair("u * v", ""),
                                        {"pack(u, v)", "channels=2, data=true,"},
                                        {"rgb(u, v, 0.5)", "channels=3,"}}) {
      const std::string text = fmt::format(R"(image("a.{}", {}{}size=[6, 4]))", name, more, shape);
      CAPTURE(text);
      REQUIRE(bake(source, fmt::format("{} -o a.{}", flags, name)).status == 0);
      CHECK(bake(text, fmt::format("{} --format {} -o -", flags, name)).out ==
            shell.read(fmt::format("a.{}", name)));
    }
  }
  write_png(shell / "a.png", {1, 16});
  for (const auto& [text, cause] :
       {std::pair(R"(image("a.r16", size=[6, 4]))", "channels and bits"),
        {R"(image("a.csv", size=[6, 4]))", "check `size` and `channels`"},
        {R"(image("a.r16", size=[6, 4], channels=3, bits=8))", "16-bit, not 8-bit"},
        {R"(image("a.raw", size=[6, 4], bits=12))", "8 or 16"},
        {R"(image("a.png") + image("a.png", channels=3))", "1 channel, not 3"}}) {
    const Outcome outcome = bake(text, "-o b.png");
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, has(cause));
  }
}

}  // namespace
}  // namespace texkiln::test
