#include "verify/golden_notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "bake/built_in_files.h"
#include "base/path_in.h"
#include "platform/files.h"

namespace texkiln {
namespace {

/// Whether `rest` is what a folder puts after an output's name: a seed, tile, slice or level.
bool is_numbering(std::string_view rest) {
  while (rest.starts_with('_')) {
    rest.remove_prefix(1);
    for (const std::string_view field : {"seed", "mip", "x", "y", "z"}) {
      if (rest.starts_with(field)) rest.remove_prefix(field.size());
    }
    const std::size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
    if (digits == 0) return false;
    rest.remove_prefix(digits);
  }
  return rest.empty();
}

/// Presets may share a folder, and "wood_old_albedo" may be `albedo` of wood_old.kiln.
bool is_of_another_preset(const std::string& stem, const Source& source) {
  for (std::size_t end = stem.find('_', source.name().size() + 1); end != std::string::npos;
       end = stem.find('_', end + 1)) {
    const std::string name = stem.substr(0, end);
    if (std::ranges::count(built_in_files(), name, &BuiltInFile::name) > 0 ||
        file_status(source.module().source.folder / (name + ".kiln")).exists()) {
      return true;
    }
  }
  return false;
}

bool is_stray(const std::filesystem::path& file, Source& source) {
  const std::string stem = file.stem().string();
  const std::string prefix = source.name() + "_";
  if (!stem.starts_with(prefix) ||
      std::ranges::count(all_formats(), file.extension().string(), &Format::extension) == 0) {
    return false;
  }
  const std::string_view rest = std::string_view(stem).substr(prefix.size());
  const auto names_it = [&](const Graph::Output& output) {
    const auto is_varied = [&](const Graph::Param& param) {
      return rest.starts_with(output.name + "_" + param.name);
    };
    return std::ranges::any_of(source.graph().params, is_varied) ||
           (rest.starts_with(output.name) && is_numbering(rest.substr(output.name.size())));
  };
  return std::ranges::none_of(source.graph().outputs, names_it) &&
         std::ranges::none_of(source.graph().point_sets, names_it) &&
         !is_of_another_preset(stem, source);
}

}  // namespace

std::vector<std::string> golden_notes(Source& source, const ExportJob& job,
                                      const std::filesystem::path& folder) {
  std::vector<std::string> notes;
  const FilePlan plan(source, job);
  const PlannedOutput first = plan.all_outputs()[0];
  if (first.spec.options.auto_range && !first.spec.encoding.is_float()) {
    notes.push_back(fmt::format(
        "note: --range auto stretches `{}` to fill its file, so the check cannot see it scaled or "
        "shifted; give --range LO..HI, or use --lock",
        first.output->name));
  }

  std::set<std::filesystem::path> strays;
  for (const std::filesystem::path& name : names_in(folder)) {
    if (is_stray(name, source)) strays.insert(path_in(folder, name));
  }
  if (!strays.empty()) {
    notes.push_back(
        fmt::format("note: no output of {} matches {}{}, so nothing checks it; delete it, or "
                    "restore the output",
                    source.name(), strays.begin()->string(),
                    strays.size() > 1 ? fmt::format(" (or {} more)", strays.size() - 1) : ""));
  }
  return notes;
}

}  // namespace texkiln
