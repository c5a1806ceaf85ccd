texkiln_layer(raster
  SOURCES drainage.cpp erosion.cpp flow.cpp landscape.cpp mipmap.cpp resample.cpp
          terrain_grid.cpp thermal.cpp
  USES base)
