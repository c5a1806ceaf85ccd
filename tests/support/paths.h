// Where the checkout and the build are. Only paths.cpp is compiled with these, so the other objects
// are the same wherever the checkout lies, and a compiler cache can share them.
#pragma once

#include <string>

namespace texkiln::test {

std::string source_folder();
std::string build_folder();

}  // namespace texkiln::test
