# Algorithms on whole planes of floats, one a file: erosion, drainage, talus, interpolation and
# mips. They know nothing of graphs or files.
texkiln_layer(raster USES kernels)
