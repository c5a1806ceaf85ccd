texkiln_layer(raster
  SOURCES drainage.cpp erosion.cpp flow.cpp mipmap.cpp resample.cpp thermal.cpp
  USES base)
