// The images that a graph names, each read once. Their types depend on their contents, so they are
// read while the graph is built.
#pragma once

#include <map>
#include <set>
#include <span>
#include <utility>

#include "base/hash.h"
#include "base/image_loader.h"

namespace texkiln {

struct ImageFile {
  LoadedImage pixels;
  Digest digest;  ///< Of the pixels, wherever they came from.
};

class ImageFiles {
 public:
  explicit ImageFiles(ImageLoader load = {}) : load_(std::move(load)) {}

  /// The result lives as long as this does.
  const ImageFile& get(const ImageRequest& request) {
    const std::string key =
        digest_of(request.path.native(), request.fill.has_value(), request.fill.value_or(0),
                  request.raw_width, request.raw_height, request.raw_channels, request.raw_bits)
            .hex();
    if (const auto found = files_.find(key); found != files_.end()) return found->second;
    paths_.insert(request.path);
    ImageFile file{load_(request)};
    for (const Plane& plane : file.pixels.channels) {
      file.digest.add(plane.width).add_bytes(std::as_bytes(std::span(plane.values)));
    }
    return files_[key] = std::move(file);
  }

  [[nodiscard]] const std::set<std::filesystem::path>& paths() const { return paths_; }

 private:
  ImageLoader load_;
  std::map<std::string, ImageFile> files_;
  std::set<std::filesystem::path> paths_;
};

}  // namespace texkiln
