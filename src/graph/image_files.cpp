#include "graph/image_files.h"

#include <span>

#include "platform/memory.h"
#include "platform/parallel.h"
#include "raster/area_filter.h"
#include "raster/image_meaning.h"

namespace texkiln {

ImageFile::ImageFile(std::filesystem::path from, LoadedImage loaded)
    : path(std::move(from)), pixels(std::move(loaded)) {
  for (const Plane& plane : pixels.channels) {
    digest.add(plane.width).add_bytes(std::as_bytes(std::span(plane.values)));
  }
}

const std::vector<Plane>& ImageFile::shrunk(std::array<int, 2> from, std::array<int, 2> to,
                                            bool keeps_slopes) const {
  if (from == to) return pixels.channels;
  const std::array key = {from[0], from[1], to[0], to[1], keeps_slopes ? 1 : 0};
  if (const auto found = shrunk_.find(key); found != shrunk_.end()) return found->second;
  require_memory(static_cast<double>(sizeof(float) * pixels.channels.size()) * to[0] * to[1],
                 fmt::format("shrinking `{}`", path.string()));
  std::vector<Plane> planes;
  planes.reserve(pixels.channels.size());
  for (const Plane& plane : pixels.channels) {
    planes.push_back(shrink_by_area(plane, from, to, keeps_slopes));
  }
  return shrunk_[key] = std::move(planes);
}

bool ImageFile::is_grey() const {
  if (!is_grey_) is_grey_ = texkiln::is_grey(pixels);
  return *is_grey_;
}

const ImageFile& ImageFiles::get(const ImageRequest& request, const Preparation& preparation) {
  const auto& [path, fill, width, height, channels, bits, big_endian, wanted] = request;
  const std::string key = digest_of(path.string(), fill.has_value(), fill.value_or(0), width,
                                    height, channels, bits, big_endian, wanted, preparation.key)
                              .hex();
  if (const auto found = files_.find(key); found != files_.end()) return found->second;
  paths_.insert(path);
  const DefaultArithmetic arithmetic;
  LoadedImage image = load_(request);
  paths_.insert(image.tags.side_files.begin(), image.tags.side_files.end());
  if (preparation.apply) preparation.apply(image);
  return files_.try_emplace(key, path, std::move(image)).first->second;
}

}  // namespace texkiln
