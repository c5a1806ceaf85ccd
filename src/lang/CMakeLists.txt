# From the text of a preset to its syntax: the lexer, the parser, and loading the files that it
# uses.
texkiln_layer(lang COLD USES graph)
