texkiln_layer(lang
  SOURCES expressions.cpp lexer.cpp loader.cpp statements.cpp text.cpp
  USES graph)
