#include "cli/target_flag.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/print.h"

namespace texkiln {

FlagGroup engine_flags() {
  return {"Engine",
          {{"--for", "ENGINE",
            "Sets the format, grid, row order, tile names and green for unreal, unity, godot, "
            "blender or gltf, and checks a landscape's size. Other flags win.",
            engine_names()}}};
}

std::optional<ExportTarget> read_engine(const CommandLine& line) {
  const auto found = std::ranges::find(engine_names(), line.text("--for"));
  if (found == engine_names().end()) return std::nullopt;
  return static_cast<ExportTarget>(found - engine_names().begin());
}

EngineFit apply_engine(const CommandLine& line, const RunOptions& run, Source& source,
                       FileOptions& files) {
  const std::optional<ExportTarget> engine = read_engine(line);
  if (!engine) return {};
  const Settled settled{line.has("--size"), line.has("--grid"), line.has("--green")};
  EngineFit fit = fit_to_engine(*engine, settled, run.window, source, files);
  print_notes(line, fit.notes);
  return fit;
}

void print_notes(const CommandLine& line, const std::vector<std::string>& notes) {
  if (line.has("--quiet")) return;
  for (const std::string& note : notes) print_message(fmt::format("note: {}", note));
}

}  // namespace texkiln
