texkiln_layer(graph
  SOURCES arguments.cpp binding.cpp canvas.cpp decimal_comma.cpp expander.cpp expr.cpp graph.cpp
          lowering.cpp names.cpp node.cpp
  USES ir)
