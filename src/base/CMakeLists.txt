# Small things that any folder may need: errors, places in a preset's text, hashes, exact maths,
# planes of floats, and the interfaces (band_sink.h, image_loader.h) through which folders that do
# not know each other meet. Nothing here calls the operating system.
texkiln_layer(base)
