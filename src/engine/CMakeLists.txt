# Runs tapes on threads. A pass (pass.h) evaluates a window in blocks and hands them to sinks;
# engine.h first computes the whole-canvas stages that the pass reads. It knows no node and no
# format.
texkiln_layer(engine USES ir)
