// Commands and their flags as data, from which parsing, help, the manual page and the shell
// completions are all made.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "texkiln/error.h"

namespace texkiln {

struct Flag {
  std::string name;   ///< Such as "--size".
  std::string value;  ///< What it takes, as help shows it; empty for a switch.
  std::string help;
  std::vector<std::string> choices;  ///< If there are any, it takes nothing else.
  std::string short_name;            ///< Such as "-o".
};

struct FlagGroup {
  std::string title;
  std::vector<Flag> flags;
};

/// What was typed after a command's name.
struct CommandLine {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>, std::less<>> flags;  ///< By their long names.

  [[nodiscard]] bool has(std::string_view flag) const { return flags.contains(flag); }
  /// The last that was given, so that a script can append an override; or "".
  [[nodiscard]] std::string text(std::string_view flag) const;
  [[nodiscard]] std::vector<std::string> all(std::string_view flag) const;

  /// Nothing if the flag is absent.
  [[nodiscard]] std::optional<int> whole(std::string_view flag, int least, int most) const;
  /// Exactly `count` whole numbers with `separator` between them; `shape` shows them, as in "NxM".
  [[nodiscard]] std::vector<std::int64_t> wholes(std::string_view flag, std::string_view separator,
                                                 std::size_t count, std::string_view shape) const;

  /// "FLAG takes TAKES, not `...`".
  [[nodiscard]] Error bad_value(std::string_view flag, std::string_view takes) const;
};

struct Command {
  std::string name;
  std::string summary;
  std::string usage;  ///< What follows the name, such as "SOURCE -o PATH".
  std::size_t min_operands = 0;
  std::size_t max_operands = 0;
  std::vector<FlagGroup> groups;
  std::vector<std::string> examples;
  int (*run)(const CommandLine&) = nullptr;  ///< Returns the exit status, or throws.
  bool takes_source = false;
  bool takes_paths = true;  ///< Whether a `*` in an operand is a wildcard.
};

const std::vector<Command>& commands();

/// Those of every group, and --help.
std::vector<Flag> flags_of(const Command& command);

/// `words` is what follows the command's name.
CommandLine parse_command_line(const Command& command, const std::vector<std::string>& words);

}  // namespace texkiln
