#include "bake/stage_cache.h"

#include <fstream>

#include "bake/baker.h"
#include "platform/output_file.h"
#include "texkiln/texkiln.h"

namespace texkiln {
namespace {

/// Followed by the floats.
struct Header {
  std::int32_t width = 0;
  std::int32_t height = 0;
  Digest checksum;
};

/// It covers the key too, so a whole entry under the wrong name is no use either.
Digest checksum_of(const Digest& key, const Plane& plane) {
  return digest_of(key, plane.width, plane.height)
      .add_bytes(std::as_bytes(std::span(plane.values)));
}

std::optional<Plane> load(const std::filesystem::path& path, const Digest& key) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  Header header;
  file.read(reinterpret_cast<char*>(&header), sizeof header);
  const std::int64_t count = std::int64_t{header.width} * header.height;
  if (!file || header.width < 1 || header.height < 1 ||
      size != sizeof header + count * sizeof(float)) {
    return std::nullopt;
  }
  Plane plane(header.width, header.height);
  file.read(reinterpret_cast<char*>(plane.values.data()), count * sizeof(float));
  if (!file || checksum_of(key, plane) != header.checksum) return std::nullopt;
  return plane;
}

void save(const std::filesystem::path& path, const Digest& key, const Plane& plane) {
  const Header header{plane.width, plane.height, checksum_of(key, plane)};
  OutputFile file(path);
  file.write({reinterpret_cast<const std::uint8_t*>(&header), sizeof header});
  file.write({reinterpret_cast<const std::uint8_t*>(plane.values.data()),
              plane.values.size() * sizeof(float)});
  file.commit();
}

}  // namespace

StageStore open_stage_cache(const std::filesystem::path& folder) {
  const auto path_of = [folder](const Digest& key) {
    return folder / fmt::format("{}-{}.stage", version(), key.hex());
  };
  return {[path_of](const Digest& key) { return load(path_of(key), key); },
          [path_of](const Digest& key, const Plane& plane) { save(path_of(key), key, plane); }};
}

EngineOptions engine_options_with_cache(const RunOptions& run) {
  EngineOptions options = engine_options(run);
  if (!run.cache.empty()) options.store = open_stage_cache(run.cache);
  return options;
}

}  // namespace texkiln
