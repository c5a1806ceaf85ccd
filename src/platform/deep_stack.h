// Room for recursion as deep as a graph, whatever stack the caller's thread has.
#pragma once

#include <functional>

namespace texkiln {

/// Calls `work`, which recurses through at most `levels` expressions, with DefaultArithmetic.
void with_stack_for(int levels, const std::function<void()>& work);

}  // namespace texkiln
