# Where each pixel of a picture lies on a sphere or a mesh. surface_map.h is what the rest of the
# program sees of either. It knows nothing of graphs or files.
texkiln_layer(surface USES platform)
