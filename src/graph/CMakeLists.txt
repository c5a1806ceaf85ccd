# From a preset's syntax to instructions. It resolves names, inlines functions and checks types
# (graph.h), then lowers each expression at a position and a seed (lowering.h). It knows what a node
# is (node.h), but no node in particular.
texkiln_layer(graph COLD USES ir)
