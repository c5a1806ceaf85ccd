// Reports all the independent errors of a preset, though parsing and checking stop at the first.
// The statement at fault is blanked out, with all that use what it defines, and the rest is tried
// again.
#pragma once

#include <functional>

#include "base/span.h"

namespace texkiln {

inline constexpr int kMostErrors = 20;

/// `first` is what `check(file)` threw. Gives it together with the others, in the order of the
/// text.
Error with_other_errors(const Error& first, SourceFile file,
                        const std::function<void(const SourceFile&)>& check);

}  // namespace texkiln
