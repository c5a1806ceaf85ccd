# Lit pictures of a preset, for a person to judge: one file a view, and their font. How they are
# drawn is not frozen.
texkiln_layer(preview USES bake LIBRARIES texkiln::stb)
