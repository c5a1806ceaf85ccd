# From a bake to files: which files there are (file_plan.h), how their samples are stored
# (storage_settings.h), tiles and depfiles. mips/ streams mip chains, mesh/ simplifies and textures
# meshes, and targets/ has the conventions of each game engine, for --for.
texkiln_layer(export COLD USES bake formats)
