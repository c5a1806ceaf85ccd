# The nodes of the language, one file a family. Each says what it takes and which instructions it
# becomes. docs/adding-a-node.md shows how to write one.
texkiln_layer(nodes COLD USES graph)
