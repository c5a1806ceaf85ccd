// Between process.cpp and each system's part of it.
#pragma once

#include <string_view>

namespace texkiln {

/// Ends at once, since libraries allocate where no exception may pass.
[[noreturn]] void end_without_memory();

namespace native {

/// Installs the handlers of signals and crashes, and whatever else the system needs set.
void set_up_process();

/// Undoes what would outlast the process. It and the next are async-signal-safe.
void restore_terminal() noexcept;
void write_standard_error(std::string_view text) noexcept;

}  // namespace native
}  // namespace texkiln
