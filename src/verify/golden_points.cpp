#include "verify/golden_points.h"

#include "base/make_error.h"
#include "formats/read/text_lines.h"
#include "platform/files.h"

namespace texkiln {

CaseResult compare_points(const std::filesystem::path& golden, const std::filesystem::path& baked) {
  const std::string name = golden.filename().string();
  if (!file_status(golden).exists())
    return {name, "missing_file",
            fmt::format("{} does not exist; --update writes it", golden.string())};
  try {
    std::array files = {InputFile(golden), InputFile(baked)};
    std::array texts = {TextLines(files[0]), TextLines(files[1])};
    for (std::int64_t number = 1;; ++number) {
      std::array<std::string, 2> lines;
      const std::array more = {texts[0].next(lines[0]), texts[1].next(lines[1])};
      if (!more[0] && !more[1]) return {name, "", "identical"};
      if (more[0] && more[1] && lines[0] == lines[1]) continue;
      const auto shown = [&](int side) {
        return more[side] ? fmt::format("`{}`", lines[side].substr(0, 80)) : "nothing";
      };
      return {name, "points_differ",
              fmt::format("line {} has {}, but the bake has {}", number, shown(0), shown(1))};
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::bad_input) throw;
    return case_of(name, error);
  }
}

}  // namespace texkiln
