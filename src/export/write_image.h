// Writes pixels from memory to a file.
#pragma once

#include "engine/engine.h"
#include "formats/writer.h"

namespace texkiln {

/// The spec's size, type and channels are taken from the image.
void write_image(const Image& image, ImageSpec spec, const std::filesystem::path& path,
                 const EngineOptions& options);

}  // namespace texkiln
