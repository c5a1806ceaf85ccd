#include "export/side_file.h"

#include "base/make_error.h"

namespace texkiln {

std::filesystem::path resolved(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path whole = std::filesystem::absolute(path, error);
  // Twice, since "new/../link" is followed only once "new/.." has gone.
  const std::filesystem::path real =
      std::filesystem::weakly_canonical(std::filesystem::weakly_canonical(whole, error), error);
  return error ? whole.lexically_normal() : real;
}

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
    std::error_code ignored;
    if (resolved(other) == target || std::filesystem::equivalent(target, other, ignored)) {
      throw bad_input("{} would overwrite {}, which is {}; give it another path", flag,
                      other.string(), role);
    }
  }
}

void remove_stale_file(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return;
  std::filesystem::remove(path, error);
  if (error) throw resource_error("cannot remove `{}`: {}", path.string(), error.message());
}

}  // namespace texkiln
