// Refusing work that cannot fit, before it starts.
#pragma once

#include <string>
#include <string_view>

namespace texkiln {

/// Bytes that this process can still allocate: the least that the machine, the control group or job
/// object, and the process's own limits allow.
double available_memory();

/// Bytes that this process holds now: the program itself, and the presets and images that it has
/// read.
double resident_memory();

/// Hands back to the system the free memory that lies between blocks of the heap.
void release_free_memory();

/// Throws a resource error that names `purpose` and both amounts, unless `bytes` are available.
void require_memory(double bytes, std::string_view purpose);

/// Such as "1.5 GiB".
std::string format_bytes(double bytes);

}  // namespace texkiln
