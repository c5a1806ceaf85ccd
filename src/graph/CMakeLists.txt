texkiln_layer(graph
  SOURCES arguments.cpp canvas.cpp expander.cpp expr.cpp graph.cpp lowering.cpp names.cpp node.cpp
  USES ir)
