#include "export/side_file.h"

#include "base/make_error.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace texkiln {

std::vector<std::filesystem::path> planned_paths(const FilePlan& plan, Shards shards) {
  const bool all = shards == Shards::all;
  std::vector<std::filesystem::path> paths;
  for (const std::uint64_t seed : all ? plan.seeds_of_every_shard() : plan.seeds()) {
    for (const Tile& tile : plan.tiles()) {
      if (!all && !tile.in_shard) continue;
      for (const PlannedFile& file : plan.files(seed, tile)) paths.push_back(file.path);
    }
  }
  return paths;
}

void refuse_clash(std::string_view flag, const std::filesystem::path& path,
                  const std::vector<std::filesystem::path>& others, std::string_view role) {
  if (path.empty()) throw bad_input("{} takes a path, but it is empty", flag);
  const std::filesystem::path target = resolved(path);
  for (const std::filesystem::path& other : others) {
    if (resolved(other) == target || is_same_file(target, other)) {
      throw bad_input("{} would overwrite {}, which is {}; give it another path", flag,
                      other.string(), role);
    }
  }
}

void remove_stale_file(const std::filesystem::path& path) {
  if (kind_of(path) != FileKind::regular) return;
  const std::error_code error = remove_file(path);
  if (error) throw resource_error("cannot remove `{}`: {}", path.string(), error.message());
}

}  // namespace texkiln
