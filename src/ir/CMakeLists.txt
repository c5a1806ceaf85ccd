texkiln_layer(ir
  SOURCES arithmetic.cpp linear.cpp program.cpp tape.cpp
  USES kernels)
