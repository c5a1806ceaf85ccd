#include "texkiln/texkiln.h"

std::string_view texkiln::version() { return TEXKILN_VERSION; }
