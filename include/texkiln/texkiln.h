// texkiln as a library.
//
//   auto preset = texkiln::Preset::built_in("marble");
//   preset.set("veins", "5").set_canvas("size", "512");
//   texkiln::Image albedo = preset.bake("albedo");
//
// Everything throws texkiln::Error on failure, or std::bad_alloc. Separate Preset objects may be
// used on separate threads at once.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "texkiln/error.h"
#include "texkiln/image.h"
#include "texkiln/options.h"
#include "texkiln/report.h"

namespace texkiln {

class Source;

struct OutputInfo {
  std::string name;
  PixelType type = PixelType::number;
  int channels = 1;
};

class Preset {
 public:
  static Preset built_in(std::string_view name);
  static Preset from_file(const std::filesystem::path& path);
  /// Paths in the text start from the working folder.
  static Preset from_text(std::string_view text);

  Preset(Preset&&) noexcept;
  Preset& operator=(Preset&&) noexcept;
  ~Preset();

  /// As `--set name=value`. It is checked when the preset is next used.
  Preset& set(std::string_view name, std::string_view value);
  /// As the flag `--key value`: size, extent, origin, grid, wrap or seed.
  Preset& set_canvas(std::string_view key, std::string_view value);

  [[nodiscard]] std::vector<OutputInfo> outputs();

  /// What is doubtful in the text and the params, ready to show. `bake_files` reports these too.
  [[nodiscard]] std::vector<std::string> warnings();

  /// Bakes one output, by default the first, into memory. Assertions are checked first.
  [[nodiscard]] Image bake(std::string_view output = {}, const RunOptions& run = {});

  Report bake_files(const FileOptions& files, const RunOptions& run = {});

 private:
  explicit Preset(std::unique_ptr<Source> source);
  std::unique_ptr<Source> source_;
};

/// Such as "1.0.0".
std::string_view version();

}  // namespace texkiln
