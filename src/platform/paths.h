// How paths are spelled, and where they lead. As text, a path is UTF-8 on every system.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace texkiln {

/// Whether a path may start with a drive, and a backslash separates folders as a slash does.
inline constexpr bool kWindowsPaths = std::filesystem::path::preferred_separator == '\\';
inline constexpr std::string_view kPathSeparators = kWindowsPaths ? "/\\" : "/";

inline bool ends_with_separator(std::string_view path) {
  return !path.empty() && kPathSeparators.find(path.back()) != std::string_view::npos;
}

/// With the links followed in the part that exists, and no "." or ".." left. Empty on failure.
std::filesystem::path real_path(const std::filesystem::path& path);

/// Absolute, and through any links, whether or not it exists yet. It is only for comparing: on
/// Windows it is in capitals, since names that differ in case are one file there.
std::filesystem::path resolved(const std::filesystem::path& path);

/// Where an OutputFile of this path would end up, even through a link to nothing. It too is only
/// for comparing.
std::filesystem::path destination_of(const std::filesystem::path& path);

/// What an operand of the command line stands for. Windows's shells leave `*` and `?` to the
/// program, so there it is the paths that match, sorted. Otherwise it is the word itself.
std::vector<std::string> expand_wildcards(const std::string& word);

/// Whether `path`, if it were taken for a shell's pattern, would find other files and not itself,
/// as "d[1]/a" finds "d1/a".
bool finds_only_others_as_pattern(const std::string& path);

}  // namespace texkiln
