# All that differs between operating systems and processors: files that appear whole, the limits on
# memory and CPUs, threads, signals, the terminal, and decoding text. No other folder includes a
# system header.
texkiln_layer(platform USES base LIBRARIES Iconv::Iconv OpenMP::OpenMP_CXX Threads::Threads)
