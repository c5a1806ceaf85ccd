#include "cli/help.h"

#include <fmt/format.h>

#include "cli/library_functions.h"
#include "cli/print.h"

namespace texkiln {

std::string program_help() {
  std::string text =
      "texkiln bakes heightmaps and textures, with the same pixels everywhere.\n\n"
      "Usage: texkiln COMMAND ...\n\nCommands:\n";
  for (const Command& command : commands()) text += hanging(command.name, command.summary, 16);
  return text +
         "\nExamples:\n"
         "  texkiln bake terrain --size 4096 -o out/\n"
         "  texkiln bake marble --set veins=5 --seed 7 -o out/\n"
         "  texkiln bake -e 'ridged(simplex(freq=3), octaves=8)' -o h.exr\n"
         "\nSee `texkiln COMMAND --help` for a command's flags, and `texkiln --version`.\n"
         "Exit status: 0 success; 1 a check failed; 2 bad input; 3 cannot write, or out of "
         "memory.\n";
}

std::string command_help(const Command& command) {
  std::string text = fmt::format("{}\nUsage: texkiln {} {}\n", hanging("", command.summary, 0),
                                 command.name, command.usage);
  if (command.takes_source) {
    text += "\nSOURCE is a preset's name, a .kiln file, - for standard input, or -e TEXT.\n";
  }
  for (const FlagGroup& group : command.groups) {
    text += fmt::format("\n{}:\n", group.title);
    for (const Flag& flag : group.flags) {
      text +=
          hanging(fmt::format("{}{}{}{}{}", flag.short_name, flag.short_name.empty() ? "" : ", ",
                              flag.name, flag.value.empty() ? "" : " ", flag.value),
                  flag.help, 28);
    }
  }
  text += "\nExamples:\n";
  for (const std::string& example : command.examples) text += fmt::format("  {}\n", example);
  return text;
}

std::string preset_help(Source& source) {
  const Graph& graph = source.graph();
  const Canvas& canvas = graph.canvas;
  std::string text =
      hanging("", fmt::format("{}: {}", source.name(), source.module().description), 0);
  const bool has_outputs = !graph.outputs.empty() || !graph.point_sets.empty();
  if (has_outputs) {
    text +=
        fmt::format("\nCanvas: size={} extent={} grid={} wrap={}{}\n", canvas.size_text(),
                    canvas.extent, canvas.vertex_grid ? "vertex" : "center", canvas.wrap_text(),
                    canvas.projection != Projection::flat
                        ? fmt::format(" projection={}",
                                      kProjectionNames[static_cast<std::size_t>(canvas.projection)])
                        : "");
  }
  const std::vector<LibraryFunction> functions = library_functions(source);
  if (!functions.empty()) text += "\nFunctions:\n";
  for (const LibraryFunction& function : functions) {
    text += fmt::format("  {}\n{}", function.signature, hanging("", function.description, 6));
  }
  if (!graph.params.empty()) text += "\nParams, for --set:\n";
  for (const Graph::Param& param : graph.params) {
    const std::string allowed = param.allowed != nullptr ? " in " + spell(*param.allowed) : "";
    text += hanging(fmt::format("{} = {}{}", param.name, spell(*param.value), allowed),
                    param.description, 36);
  }
  if (has_outputs) text += "\nOutputs:\n";
  for (const Graph::Output& output : graph.outputs) {
    const PixelType type = output.value->type->pixel;
    const bool ranged = type == PixelType::number || type == PixelType::data;
    text += hanging(output.name,
                    fmt::format("{}{}", name_of(type),
                                ranged ? fmt::format(", {:g}..{:g}", output.low, output.high) : ""),
                    16);
  }
  for (const Graph::Output& points : graph.point_sets) text += hanging(points.name, "points", 16);
  return text;
}

}  // namespace texkiln
