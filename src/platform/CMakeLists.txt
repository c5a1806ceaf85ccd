# All that differs between operating systems and processors: paths, files that appear whole, the
# limits on memory and CPUs, threads, signals, the terminal, and decoding text. No other folder
# includes a system header. The logic is in this folder, and the calls of each system in posix/ and
# windows/.
if(WIN32)
  set(other_system posix)
else()
  set(other_system windows)
endif()
texkiln_layer(platform WITHOUT ${other_system}
  USES base LIBRARIES Iconv::Iconv OpenMP::OpenMP_CXX Threads::Threads)
