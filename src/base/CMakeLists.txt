texkiln_layer(base
  SOURCES deep_stack.cpp exact_math.cpp memory.cpp number.cpp parallel.cpp source.cpp suggest.cpp
  LIBRARIES OpenMP::OpenMP_CXX Threads::Threads)
