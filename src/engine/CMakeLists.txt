texkiln_layer(engine
  SOURCES chunk_cache.cpp engine.cpp interpreter.cpp pass.cpp planes.cpp sampler.cpp sinks.cpp
  USES ir raster)
