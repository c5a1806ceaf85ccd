// Completion scripts for bash, zsh and fish. They hold every name, and never run texkiln.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "bake/built_in_files.h"
#include "cli/command.h"
#include "cli/manual/manual.h"
#include "formats/format.h"
#include "nodes/registry.h"

namespace texkiln {
namespace {

enum class Paths { none, any, folders, presets };

/// What may stand at one place of a command line.
struct Offer {
  std::string words;  ///< With spaces between them. None needs quoting.
  Paths paths = Paths::none;
};

template <class Words>
std::string spaced(const Words& words) {
  return fmt::format("{}", fmt::join(words, " "));
}

Offer offer_for(const Flag& flag) {
  if (!flag.choices.empty()) return {spaced(flag.choices)};
  if (flag.value == "FORMAT") return {spaced(format_names())};
  if (flag.value == "DIR") return {"", Paths::folders};
  return {"", flag.value.starts_with("FILE") || flag.value == "PATH" ? Paths::any : Paths::none};
}

std::string preset_names() {
  std::vector<std::string_view> names;
  for (const BuiltInFile& file : built_in_files()) {
    if (!file.is_library) names.emplace_back(file.name);
  }
  return spaced(names);
}

std::string node_names() {
  std::vector<std::string_view> names;
  for (const Node& node : built_in_nodes().nodes()) {
    // Operators are nodes too, and mean something to a shell.
    if (node.name[0] >= 'a' && node.name[0] <= 'z') names.emplace_back(node.name);
  }
  return spaced(names);
}

Offer offer_for(const Command& command) {
  if (command.name == "nodes") return {node_names()};
  if (command.takes_source || command.name == "presets") return {preset_names(), Paths::presets};
  return {"", Paths::any};
}

std::string_view first_sentence(std::string_view help) {
  help = help.substr(0, help.find(". "));
  return help.substr(0, help.find_last_not_of('.') + 1);
}

/// `text` with a backslash before each character that is among `special`.
std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

std::string bash_offer(const Offer& offer) {
  static constexpr std::array kPaths = {"", " any", " folders", " presets"};
  return fmt::format("_texkiln_offer '{}'{}", offer.words, kPaths[static_cast<int>(offer.paths)]);
}

constexpr std::string_view kBash = R"(# bash completion for texkiln

# _texkiln_offer WORDS [any|folders|presets]
_texkiln_offer() {{
  mapfile -t COMPREPLY < <(
    compgen -W "$1" -- "$word"
    case ${{2-}} in
      any) compgen -f -- "$word" ;;
      folders) compgen -d -- "$word" ;;
      presets) compgen -o plusdirs -f -X '!*.[kK][iI][lL][nN]' -- "$word" ;;
    esac
  )
  [[ -z ${{2-}} ]] || compopt -o filenames 2>/dev/null
}}

_texkiln() {{
  local word=${{2//\\/}} before=$3 flags
  # bash splits --flag=value into three words.
  [[ $before != = ]] || before=${{COMP_WORDS[COMP_CWORD - 2]}}
  if ((COMP_CWORD == 1)); then
    _texkiln_offer '{names} --help --version'
    return
  fi
  case ${{COMP_WORDS[1]}} in
{cases}  esac
}}

complete -F _texkiln texkiln
)";

std::string zsh_quoted(std::string_view text) {
  std::string result = "'";
  for (const char c : text) result += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return result + "'";
}

std::string zsh_action(const Offer& offer) {
  if (offer.paths == Paths::presets) return "_texkiln_sources";
  if (offer.paths == Paths::any) return "_files";
  if (offer.paths == Paths::folders) return "_files -/";
  return offer.words.empty() ? " " : "(" + offer.words + ")";
}

/// Every flag may be repeated, since the last one wins.
std::string zsh_flag(const Flag& flag, const std::string& spelling) {
  std::string spec = fmt::format("*{}[{}]", spelling, escaped(first_sentence(flag.help), "\\[]:"));
  if (!flag.value.empty()) {
    spec += fmt::format(":{}:{}", escaped(flag.value, ":"), zsh_action(offer_for(flag)));
  }
  return " \\\n      " + zsh_quoted(spec);
}

constexpr std::string_view kZsh = R"zsh(#compdef texkiln

_texkiln_sources() {{
  local -a presets=({presets})
  _alternative 'presets:preset:compadd -a presets' 'files:file:_files -g "*.(#i)kiln(-.)"'
}}

if ((CURRENT == 2)); then
  local -a subcommands=({commands}
    '--help:Lists the commands' '--version:Prints the version')
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{cases}esac
)zsh";

std::string fish_quoted(std::string_view text) { return "'" + escaped(text, "\\'") + "'"; }

std::string fish_offer(const Offer& offer) {
  static constexpr std::array kPaths = {"", "", "(__fish_complete_directories)",
                                        " (__texkiln_preset_files)"};
  if (offer.paths == Paths::any) return "-F";
  return fmt::format("-f -a '{}{}'", offer.words, kPaths[static_cast<int>(offer.paths)]);
}

constexpr std::string_view kFish = R"(# fish completion for texkiln

function __texkiln_command_is
    set -l words (commandline -opc)
    test "$words[2]" = "$argv[1]"
end

function __texkiln_preset_files
    set -l word (commandline -ct | string unescape)
    set -l paths "$word"*/ "$word"*.kiln "$word"*.KILN
    string join -- \n $paths
end

complete -c texkiln -n __texkiln_command_is -f -l help -d 'Lists the commands'
complete -c texkiln -n __texkiln_command_is -f -l version -d 'Prints the version'
)";

}  // namespace

std::string bash_completions() {
  std::vector<std::string> names;
  std::string cases;
  for (const Command& command : commands()) {
    names.push_back(command.name);
    std::vector<std::string> flags;
    std::string values;
    for (const Flag& flag : flags_of(command)) {
      flags.push_back(flag.name);
      if (flag.value.empty()) continue;
      values +=
          fmt::format("        {}{}{}) {} ;;\n", flag.name, flag.short_name.empty() ? "" : "|",
                      flag.short_name, bash_offer(offer_for(flag)));
    }
    cases += fmt::format(
        "    {})\n      flags='{}'\n      case $before in\n{}"
        "        *) if [[ $word == -* ]]; then _texkiln_offer \"$flags\"; else {}; fi ;;\n"
        "      esac\n      ;;\n",
        command.name, spaced(flags), values, bash_offer(offer_for(command)));
  }
  return fmt::format(fmt::runtime(kBash), fmt::arg("names", spaced(names)),
                     fmt::arg("cases", cases));
}

std::string zsh_completions() {
  std::string described;
  std::string cases;
  for (const Command& command : commands()) {
    described +=
        "\n    " + zsh_quoted(fmt::format("{}:{}", command.name, first_sentence(command.summary)));
    cases += fmt::format("  {})\n    _arguments -S", command.name);
    for (const Flag& flag : flags_of(command)) {
      cases += zsh_flag(flag, flag.name + (flag.value.empty() ? "" : "="));
      if (!flag.short_name.empty()) cases += zsh_flag(flag, flag.short_name);
    }
    cases += fmt::format(" \\\n      '{}:operand:{}'\n    ;;\n",
                         command.max_operands > 1 ? "*" : "", zsh_action(offer_for(command)));
  }
  return fmt::format(fmt::runtime(kZsh), fmt::arg("presets", preset_names()),
                     fmt::arg("commands", described), fmt::arg("cases", cases));
}

std::string fish_completions() {
  std::string text(kFish);
  for (const Command& command : commands()) {
    text += fmt::format("\ncomplete -c texkiln -n __texkiln_command_is -f -a {} -d {}\n",
                        command.name, fish_quoted(first_sentence(command.summary)));
    const std::string start =
        fmt::format("complete -c texkiln -n '__texkiln_command_is {}'", command.name);
    text += fmt::format("{} {}\n", start, fish_offer(offer_for(command)));
    for (const Flag& flag : flags_of(command)) {
      text += fmt::format("{} -l {}", start, flag.name.substr(2));
      if (!flag.short_name.empty()) text += " -s " + flag.short_name.substr(1);
      if (!flag.value.empty()) text += " -r " + fish_offer(offer_for(flag));
      text += fmt::format(" -d {}\n", fish_quoted(first_sentence(flag.help)));
    }
  }
  return text;
}

}  // namespace texkiln
