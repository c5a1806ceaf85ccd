#include "cli/library_functions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/number.h"

namespace texkiln {
namespace {

std::string signature_of(const Definition& function) {
  std::vector<std::string> parameters;
  for (const Named& parameter : function.parameters) {
    parameters.push_back(parameter.value == nullptr
                             ? parameter.name
                             : fmt::format("{}={}", parameter.name, parameter.value->span.text()));
  }
  return fmt::format("{}({})", function.name, fmt::join(parameters, ", "));
}

std::string comment_above(Span name) {
  std::string_view before = std::string_view(name.file->text).substr(0, name.begin);
  const auto take_line = [&] {
    const std::size_t start = before.rfind('\n') + 1;
    const std::string_view line = trim(before.substr(start));
    before = before.substr(0, start == 0 ? 0 : start - 1);
    return line;
  };
  if (take_line() != "fn") return "";
  std::vector<std::string_view> lines;
  for (std::string_view line = take_line(); line.starts_with('#'); line = take_line()) {
    line = trim(line.substr(std::min(line.find_first_not_of('#'), line.size())));
    if (!line.empty()) lines.push_back(line);
  }
  return fmt::format("{}", fmt::join(lines.rbegin(), lines.rend(), " "));
}

}  // namespace

std::vector<LibraryFunction> library_functions(Source& source) {
  if (!source.graph().outputs.empty()) return {};
  std::vector<LibraryFunction> functions;
  for (const Definition& definition : source.module().definitions) {
    if (definition.kind != Definition::Kind::function) continue;
    functions.push_back(
        {definition.name, signature_of(definition), comment_above(definition.name_span)});
  }
  return functions;
}

}  // namespace texkiln
