#include "formats/format.h"

#include <algorithm>

#include "base/make_error.h"
#include "base/suggest.h"

namespace texkiln {
namespace {

const Format* find_written_format(std::string_view lower_name) {
  for (const Format& format : all_formats()) {
    const bool named = lower_name == format.name || lower_name == format.extension.substr(1);
    if (named && format.writing.make_sink != nullptr) return &format;
  }
  return nullptr;
}

std::optional<Encoding> find_encoding(const Format& format, int bits) {
  for (const Encoding encoding : format.writing.encodings) {
    if (encoding.bits() == bits) return encoding;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> format_names(unsigned features) {
  std::vector<std::string> names;
  for (const Format& format : all_formats()) {
    if (format.writing.make_sink != nullptr && (format.features & features) == features) {
      names.emplace_back(format.name);
    }
  }
  return names;
}

const Format& format_from_name(std::string_view name) {
  const std::string lower = lower_case(name.starts_with('.') ? name.substr(1) : name);
  if (const Format* format = find_written_format(lower)) return *format;
  throw bad_input("there is no format `{}`; {}", name, suggest_or_list(lower, format_names()));
}

const Format& format_from_path(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension.size() < 2) {
    throw bad_input("`{}` has no extension; add one such as .png, or give --format", path.string());
  }
  const std::string name = extension.substr(1);
  if (const Format* format = find_written_format(name)) return *format;
  throw bad_input("`{}`: there is no format `{}`; {}", path.string(), name,
                  suggest_or_list(name, format_names()));
}

Encoding choose_encoding(const Format& format, std::optional<int> bits, bool is_height) {
  const std::vector<Encoding>& encodings = format.writing.encodings;
  if (!bits)
    return is_height && std::ranges::count(encodings, kUint16) > 0 ? kUint16 : encodings[0];
  if (const std::optional<Encoding> found = find_encoding(format, *bits)) return *found;

  std::vector<std::string> allowed;
  for (const int each : {8, 16, 32}) {
    if (find_encoding(format, each)) allowed.push_back(std::to_string(each));
  }
  std::vector<std::string> others;
  for (const Format& other : all_formats()) {
    if (find_encoding(other, *bits) && !other.has(Format::mesh)) others.emplace_back(other.name);
  }
  throw bad_input("{} takes --bits {}, not {}{}", format.name, one_of(allowed), *bits,
                  others.empty() ? "" : "; for that, write " + one_of(others));
}

}  // namespace texkiln
