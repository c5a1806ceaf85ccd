// Block compression, beside stb_dxt.
#pragma once

namespace texkiln::bench {

/// Prints a table. `bc7_peer` is another encoder's megapixels a second on the same picture, or 0.
void bench_blocks(double bc7_peer);

}  // namespace texkiln::bench
