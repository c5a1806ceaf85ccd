# The instructions that a graph becomes, as plain data. operation.h lists what an instruction can
# do, program.h holds each distinct one once, and tape.h puts those that some results need in order,
# with registers. Nothing here runs them.
texkiln_layer(ir USES raster surface)
