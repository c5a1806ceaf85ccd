// A value under a wide halo is computed in chunks that threads share. The rest of a tape often
// needs some of what went into it: a material's colour uses the noises of the height under its
// `ao`. Those are its companions, which are kept in the same chunks so as not to be computed twice.
#pragma once

#include <span>
#include <vector>

#include "ir/program.h"

namespace texkiln {

/// Up to `most` values beneath `shared` that spare `results` the most work. `order` is all that
/// those depend on. The choice changes no pixel.
std::vector<Value> choose_companions(std::span<const Value> results, std::span<const Value> order,
                                     std::span<const Value> shared, int most);

}  // namespace texkiln
