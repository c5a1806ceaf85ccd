// texkiln sample
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <system_error>

#include "api/baker.h"
#include "base/error.h"
#include "base/number.h"
#include "cli/shared_flags.h"
#include "cli/terminal.h"
#include "engine/interpreter.h"

namespace texkiln {
namespace {

constexpr std::size_t kLongestLine = 4096;

class PointSampler {
 public:
  PointSampler(const Graph& graph, const Graph::Output& output, const EngineOptions& options)
      : baker_(graph, options, {.points = true}),
        tape_(make_tape(baker_.lower(output).channels)),
        planes_(options.simd),
        interpreter_(tape_, {}, 1, 1, planes_, options.simd) {}

  /// Appends the answer to one line. Blank lines and comments have none.
  void answer(std::string_view line, std::string& out) {
    if (++line_number_ == 1 && line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    // Only with a space is it a comment: a spreadsheet's "#N/A" must not drop a line unnoticed.
    line = trim(line.substr(0, line.find("# ")));
    if (line.empty() || line == "#") return;
    const std::span<const View> channels = interpreter_.run_at(read_position(line));
    const auto is_finite = [](View channel) { return std::isfinite(*channel.origin); };
    if (!std::all_of(channels.begin(), channels.end(), is_finite)) {
      throw bad_input("line {} of standard input: the value at {} is NaN or infinite", line_number_,
                      line);
    }
    for (const View& channel : channels) {
      // Not format_to: clang 14 and g++ name its symbol differently, so it would not link.
      out += fmt::format("{:.9g}{}", *channel.origin + 0.0F,
                         &channel == &channels.back() ? '\n' : ',');
    }
  }

 private:
  std::array<double, 4> read_position(std::string_view line) {
    std::array<double, 4> position = baker_.graph().canvas.origin;
    const std::vector<std::string_view> fields = split(line, ",");
    for (std::size_t a = 0; a < fields.size(); ++a) {
      const std::optional<double> value = parse_real(fields[a]);
      if (!value || a == position.size()) {
        throw bad_input(
            "line {} of standard input is not x[,y[,z[,w]]], with commas between and "
            "points for decimals: `{:.60}`",
            line_number_, line);
      }
      position[a] = *value;
    }
    // The limits need checking only for a point further out than any so far.
    std::array<double, 4> sizes{};
    bool further = !checked_;
    for (std::size_t a = 0; a < position.size(); ++a) {
      sizes[a] = std::abs(position[a]);
      further = further || sizes[a] > (*checked_)[a];
    }
    if (further) {
      baker_.check_reach(sizes, 0);
      checked_ = sizes;
    }
    return position;
  }

  Baker baker_;
  Tape tape_;
  Planes planes_;
  Interpreter interpreter_;
  std::int64_t line_number_ = 0;
  std::optional<std::array<double, 4>> checked_;
};

// Answers go out after each read, so another program can hold a conversation through pipes.
void answer_standard_input(PointSampler& sampler) {
  std::string pending;
  std::string answers;
  std::vector<char> buffer(1 << 16);
  char previous = 0;
  for (bool more = true; more;) {
    const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (count < 0)
      throw bad_input("cannot read standard input: {}", std::generic_category().message(errno));
    more = count > 0;
    for (const char byte : more ? std::string_view(buffer.data(), count) : "\n") {
      if (byte == '\0') throw bad_input("standard input is not UTF-8 text; save it as that");
      if (byte != '\n' || previous != '\r') pending += byte == '\r' ? '\n' : byte;
      previous = byte;
    }
    std::vector<std::string_view> lines = split(pending, "\n");
    const std::string unfinished(lines.back());
    if (std::ranges::max(lines, {}, std::ranges::size).size() > kLongestLine)
      throw bad_input("a line of standard input is longer than {} bytes, the limit", kLongestLine);
    lines.pop_back();
    try {
      for (const std::string_view line : lines) sampler.answer(line, answers);
    } catch (const Error&) {
      print_data(answers);
      throw;
    }
    print_data(answers);
    answers.clear();
    pending = unfinished;
  }
}

int run_sample(const CommandLine& line) {
  if (!line.operands.empty() && line.operands[0] == "-") {
    throw bad_input(
        "`sample` reads its points from standard input, so the preset cannot come from there");
  }
  const std::unique_ptr<Source> source = read_source(line);
  print_messages(source->graph().warnings);
  PointSampler sampler(source->graph(), find_output(source->graph(), line.text("--out")),
                       engine_options(read_run_options(line)));
  answer_standard_input(sampler);
  return 0;
}

}  // namespace

Command sample_command() {
  FlagGroup own{"Sampling", {{"--out", "NAME", "The output to sample. Default: the first."}}};
  for (const Flag& flag : run_flags().flags) {
    if (flag.name == "--simd") own.flags.push_back(flag);
  }
  return {"sample",
          "Reads x[,y[,z[,w]]] lines in world units, and prints an output's value at each.",
          "SOURCE [FLAG...] < POINTS",
          0,
          1,
          {source_flags(), canvas_flags(), own},
          {"echo 3.14,42,7 | texkiln sample -e 'improved_perlin(freq=1)'"},
          run_sample,
          true};
}

}  // namespace texkiln
