// Declares a local buffer that each thread keeps between calls, to save allocating it. Its contents
// must not matter. MinGW frees a thread's variables before it destroys them, so there it is an
// ordinary local.
#pragma once

#ifdef __MINGW32__
#define TEXKILN_PER_THREAD
#else
#define TEXKILN_PER_THREAD thread_local
#endif
