// From the bytes of a text file, however it was saved, to UTF-8 with "\n" line ends.
#pragma once

#include <string>
#include <string_view>

namespace texkiln {

/// Reads UTF-16 if it has a byte-order mark, and otherwise UTF-8, or Windows-1252 if it is not
/// valid as that. `name` is for the error about a file that is not text.
std::string decode_text(std::string_view bytes, std::string_view name);

}  // namespace texkiln
