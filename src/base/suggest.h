// Help for misspelt names.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace texkiln {

/// "did you mean `NAME`?" for the known name nearest to `typed`, or "" if none is near.
std::string did_you_mean(std::string_view typed, std::span<const std::string> known);

/// "a, b or c".
std::string one_of(std::span<const std::string> names);

/// The suggestion if there is one, and otherwise "choose from a, b or c".
std::string suggest_or_list(std::string_view typed, std::span<const std::string> known);

/// ASCII letters in lower case, whatever the locale.
std::string lower_case(std::string_view text);

}  // namespace texkiln
