texkiln_layer(nodes
  SOURCES arithmetic.cpp cells.cpp channelwise.cpp color.cpp domain.cpp fractal.cpp lattice.cpp
          noise.cpp patterns.cpp planes.cpp position.cpp registry.cpp shaping.cpp
          surface.cpp terrain.cpp blur.cpp image.cpp statistics.cpp
  USES graph raster)
