// texkiln explain
#include <set>
#include <unordered_map>

#include "api/bake_files.h"
#include "base/error.h"
#include "base/memory.h"
#include "cli/engine_flag.h"
#include "cli/shared_flags.h"
#include "cli/terminal.h"

namespace texkiln {
namespace {

std::string place_of(Span span) { return span.file != nullptr ? span.place() : ""; }

/// Each distinct lattice that was fitted to the wrapped axes.
std::string describe_lattices(const Lowering& lowering) {
  const std::array<double, 3> periods = lowering.canvas().periods();
  std::set<std::string> seen;
  std::string text;
  for (const LatticeNote& lattice : lowering.lattices) {
    std::string fits;
    for (std::size_t along = 0; along < periods.size(); ++along) {
      if (lattice.factors[along] == 0) continue;
      fits +=
          fmt::format("{}{} {:.6g} -> {:.6g} ({} cells)", fits.empty() ? "" : ", ", "xyz"[along],
                      lattice.frequencies[along],
                      lattice.frequencies[along] * lattice.factors[along], lattice.cells[along]);
    }
    if (fits.empty()) continue;
    const std::string line =
        fmt::format("  {} {}: {}\n", place_of(lattice.span), lattice.name, fits);
    if (seen.insert(line).second) text += line;
  }
  return text.empty() ? "" : "\nFrequencies, snapped so that they tile:\n" + text;
}

std::string describe_tape(const Tape& tape) {
  return fmt::format("{} steps, {} registers, halo {}x{} pixels", tape.steps.size(),
                     tape.registers.size(), tape.margin.x, tape.margin.y);
}

std::string describe_stages(const Pass& pass, const PassPlan& plan) {
  std::string text = "\nStages:\n";
  std::set<std::string> seen;
  for (const Stage* stage : plan.stages) {
    const std::string grid = fmt::format("{}x{}", stage->grid.x.pixels, stage->grid.y.pixels);
    const std::string line =
        fmt::format("  {} {}: {} {}; {}\n", place_of(stage->span), stage->name,
                    stage->kind == Stage::Kind::on_demand ? "in chunks as needed, on a grid of"
                                                          : "first, over all of",
                    grid, describe_tape(make_tape(stage->inputs)));
    if (seen.insert(line).second) text += line;
  }
  return text + fmt::format("  outputs: {}x{}, streamed; {}\n", pass.width(), pass.height(),
                            describe_tape(plan.schedule.tape));
}

/// Quotes text for Graphviz.
std::string dot_string(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += c == '\n' ? std::string("\\n") : std::string(1, c);
  }
  return result + '"';
}

/// One box for each call, with its constant arguments inside.
std::string to_dot(const Graph& graph, const FilePlan& plan) {
  std::unordered_map<const Expr*, std::string> names;
  for (const Graph::NamedValue& value : graph.values)
    names.emplace(value.value, value.name + " = ");
  std::unordered_map<const Expr*, std::size_t> numbers;
  std::vector<const Expr*> found;
  const auto number_of = [&](const Expr* expr) {
    const auto [entry, added] = numbers.emplace(expr, found.size());
    if (added) found.push_back(expr);
    return entry->second;
  };

  std::string text = "digraph texkiln {\n  rankdir=LR;\n  node [shape=box];\n";
  for (const PlannedOutput& planned : plan.outputs()) {
    const std::string name = dot_string("out " + planned.output->name);
    text += fmt::format("  {} [shape=ellipse];\n  n{} -> {};\n", name,
                        number_of(planned.output->value), name);
  }
  for (std::size_t n = 0; n < found.size(); ++n) {
    const Expr& expr = *found[n];
    std::string label = names[&expr] + (expr.node != nullptr ? std::string(expr.node->name)
                                        : expr.has_call      ? describe(expr)
                                                             : spell(expr));
    for (std::size_t i = 0; expr.has_call && i < expr.items.size(); ++i) {
      const Expr* item = expr.items[i];
      const std::string role =
          expr.node != nullptr ? std::string(expr.node->parameters[i].name) : std::to_string(i);
      if (item != nullptr && item->has_call) {
        text += fmt::format("  n{} -> n{} [label={}];\n", number_of(item), n, dot_string(role));
      } else if (item != nullptr && expr.item_spans[i].begin != expr.span.begin) {
        label += fmt::format("\n{}={:.40}", role, spell(*item));
      }
    }
    text += fmt::format("  n{} [label={}];\n", n, dot_string(label));
  }
  return text + "}\n";
}

int run_explain(const CommandLine& line) {
  const RunOptions run = read_run_options(line);
  FileOptions files = read_file_options(line);
  if (files.path.empty()) files.path = "./";
  const std::unique_ptr<Source> source = read_source(line);
  const EngineFit fit = apply_engine(line, run, *source, files);
  const FilePlan plan(*source, files, run, fit.conventions);
  const Graph& graph = source->graph();
  Baker baker(graph, engine_options(run), {.samples = run.samples});
  const Tile& tile = plan.tiles()[0];
  const Pass pass = narrow_pass(baker.pass(lower_outputs(plan, baker), tile.window),
                                plan.passes(baker.seed(), tile)[0], plan.columns());
  if (line.has("--dot")) {
    print_data(to_dot(graph, plan));
    return 0;
  }

  const Canvas& canvas = graph.canvas;
  std::string text = fmt::format(
      "Canvas: {} pixels, extent {}, {} grid, wrap {}, seed {}\n\nOutputs:\n", canvas.size_text(),
      canvas.extent, canvas.vertex_grid ? "vertex" : "center", canvas.wrap_text(), canvas.seed);
  for (const PlannedOutput& planned : plan.outputs()) {
    text +=
        fmt::format("  {}: {}, as {}-bit {}\n", planned.output->name, name_of(planned.spec.type),
                    planned.spec.bits, name_of(planned.spec.format));
  }
  const PassPlan planned = baker.engine().plan(pass);
  const Schedule& schedule = planned.schedule;
  print_data(
      text + describe_lattices(baker.lowering()) + describe_stages(pass, planned) +
      fmt::format("\nMemory needed: {}, with {} threads, blocks of {} and strips of {} rows\n",
                  format_bytes(planned.bytes + (files.mips ? mip_chain_bytes(pass) : 0)),
                  schedule.threads, schedule.block, schedule.strip_rows));
  return 0;
}

}  // namespace

Command explain_command() {
  const FlagGroup own{
      "Report",
      {{"--dot", "", "Prints the graph for Graphviz instead."},
       {"--output", "PATH", "As for bake; it decides the formats. Nothing is written.", {}, "-o"}}};
  return {"explain",
          "Shows a bake's stages, snapped frequencies, halos and memory, without baking it.",
          "SOURCE [FLAG...]",
          0,
          1,
          {source_flags(), own, engine_flags(), canvas_flags(), storage_flags(), batch_flags(),
           run_flags()},
          {"texkiln explain terrain --size 16385",
           "texkiln explain -e 'fbm(perlin(freq=3.3))' --wrap xy",
           "texkiln explain marble --dot > marble.dot"},
          run_explain,
          true};
}

}  // namespace texkiln
