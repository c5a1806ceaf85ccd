// Reading other people's images: speed beside OpenImageIO, and memory beside the samples' own size.
#pragma once

namespace texkiln::bench {

/// Works in the current folder, and prints its rows.
void bench_images();

}  // namespace texkiln::bench
