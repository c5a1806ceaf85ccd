// The ImageLoader behind `image(path)`: a whole file, as planes of floats.
#pragma once

#include "base/image_loader.h"

namespace texkiln {

/// Takes every format that open_image does, up to kMaxHeldSamples. Of a mip chain it gives the
/// largest level; a volume is refused.
LoadedImage load_image(const ImageRequest& request);

}  // namespace texkiln
