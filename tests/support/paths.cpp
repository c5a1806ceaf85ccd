#include "support/paths.h"

std::string texkiln::test::source_folder() { return TEXKILN_SOURCE_DIR; }
std::string texkiln::test::build_folder() { return TEXKILN_BINARY_DIR; }
