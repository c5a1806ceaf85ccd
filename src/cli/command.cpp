#include "cli/command.h"

#include "base/make_error.h"
#include "base/number.h"
#include "base/suggest.h"

namespace texkiln {

std::string CommandLine::text(std::string_view flag) const {
  return has(flag) ? all(flag).back() : "";
}

std::vector<std::string> CommandLine::all(std::string_view flag) const {
  return has(flag) ? flags.find(flag)->second : std::vector<std::string>();
}

std::optional<int> CommandLine::whole(std::string_view flag, int least, int most) const {
  if (!has(flag)) return std::nullopt;
  const std::optional<std::int64_t> value = parse_integer(text(flag));
  if (!value || *value < least || *value > most) {
    throw bad_value(flag, fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<int>(*value);
}

std::vector<std::int64_t> CommandLine::wholes(std::string_view flag, std::string_view separator,
                                              std::size_t count, std::string_view shape) const {
  const std::string typed = lower_case(text(flag));
  const std::vector<std::string_view> pieces = split(typed, separator);
  std::vector<std::int64_t> values;
  for (const std::string_view piece : pieces) {
    if (const std::optional<std::int64_t> value = parse_integer(piece)) values.push_back(*value);
  }
  if (pieces.size() != count || values.size() != count) {
    throw bad_value(flag, fmt::format("whole numbers as {}", shape));
  }
  return values;
}

Error CommandLine::bad_value(std::string_view flag, std::string_view takes) const {
  return bad_input("{} takes {}, not `{:.80}`", flag, takes, text(flag));
}

std::vector<Flag> flags_of(const Command& command) {
  std::vector<Flag> flags = {{"--help", "", "Describes the command.", {}, "-h"}};
  for (const FlagGroup& group : command.groups) {
    flags.insert(flags.end(), group.flags.begin(), group.flags.end());
  }
  return flags;
}

}  // namespace texkiln
