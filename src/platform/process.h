// How the program ends when a signal comes or memory runs out. The library calls none of this.
#pragma once

namespace texkiln {

/// From now on no signal leaves a temporary file behind, and a lack of memory or of threads ends
/// the process with the exit status of ErrorKind::resource.
void set_up_process();

/// Call before `main` returns. Any earlier exit is taken for a library that gave up.
void expect_exit();

}  // namespace texkiln
