# Implements include/texkiln, and nothing else.
texkiln_layer(api COLD USES export)
