texkiln_layer(raster
  SOURCES drainage.cpp erosion.cpp flow.cpp landscape.cpp mipmap.cpp resample.cpp
          terrain_grid.cpp thermal.cpp
  USES base)
target_sources(texkiln_raster PRIVATE interpolate.cpp)
