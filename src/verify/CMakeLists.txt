# Judging pictures and presets: compare/ holds two pictures against each other, inspect/ looks for
# faults in one, lock/ keeps a preset's hashes, and golden.h checks a bake against stored files.
texkiln_layer(verify USES export LIBRARIES nlohmann_json::nlohmann_json)
