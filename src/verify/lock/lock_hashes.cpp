#include "verify/lock/lock_hashes.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <deque>
#include <unordered_map>

#include "bake/baker.h"
#include "bake/stage_cache.h"
#include "engine/sinks.h"
#include "platform/deep_stack.h"
#include "verify/lock/lock_definitions.h"

namespace texkiln {
namespace {

/// The shortest that reads back the same. The standard defines these digits, unlike fmt's.
std::string decimal(double number) {
  if (std::isnan(number)) return "nan";
  const bool plain = number == 0 || (std::abs(number) >= 1e-6 && std::abs(number) < 1e15);
  std::array<char, 32> text{};
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), number + 0.0, format).ptr};
}

/// A seed keeps the digits that a double would lose.
std::string spell_number(const Expr& number) {
  const bool is_huge = number.whole && *number.whole > std::uint64_t{1} << 53;
  return is_huge ? std::to_string(*number.whole) : decimal(number.number);
}

/// Gives expressions their digests. Those that vary are baked, many to a pass.
class Hasher {
 public:
  Hasher(Baker& baker, const std::optional<Rect>& window) : baker_(baker), window_(window) {}

  /// Outputs are asked for first, since they are held to more than other definitions.
  void ask(const Graph::Output& output) {
    if (asked_.emplace(output.value, Digest()).second) {
      waiting_.push_back({output.value, baker_.lower(output)});
    }
  }

  void ask(const Expr& expr, const Graph::NamedValue& named) {
    if (!expr.has_call || !asked_.emplace(&expr, Digest()).second) return;
    if (expr.kind != Expr::Kind::call) {
      for (const Expr* item : expr.items) ask(*item, named);
      return;
    }
    waiting_.push_back({&expr,
                        {.name = fmt::format("`{}`", named.name),
                         .span = named.span,
                         .channels = baker_.lower(expr, false),
                         .unit_length = expr.type == kNormal,
                         .allows_non_finite = true}});
  }

  /// Each channel of a pass holds rows of floats, so the width limits how many share one.
  void bake() {
    constexpr std::int64_t kRowFloats = 1 << 17;
    constexpr std::int64_t kLeastChannels = 16;
    const std::int64_t width = baker_.pass({}, window_).width();
    const std::int64_t most = std::max(kLeastChannels, kRowFloats / width);
    for (std::span<Waiting> rest = waiting_; !rest.empty();) {
      std::size_t count = 0;
      for (std::int64_t channels = 0; count < rest.size() && channels < most; ++count) {
        channels += std::ssize(rest[count].output.channels);
      }
      bake_pass(rest.first(count), width);
      rest = rest.subspan(count);
    }
  }

  /// After `bake`, of what was asked for.
  [[nodiscard]] const Digest& pixels_of(const Expr& expr) const { return asked_.at(&expr); }

  /// The same, but a constant is taken by its value.
  Digest value_of(const Expr& expr) {
    if (expr.kind == Expr::Kind::call) return pixels_of(expr);
    if (const auto found = values_.find(&expr); found != values_.end()) return found->second;
    Digest digest;
    if (expr.kind == Expr::Kind::number) {
      digest.add("number", spell_number(expr));
    } else if (expr.kind != Expr::Kind::text) {
      digest.add(expr.kind == Expr::Kind::list ? "list" : "range");
      for (const Expr* item : expr.items) digest.add(value_of(*item));
    } else if (expr.type) {
      digest.add("color");
      for (const double level : parse_color(expr.text)) digest.add(level);
    } else {
      digest.add("text", expr.text);
    }
    return values_[&expr] = digest;
  }

 private:
  struct Waiting {
    const Expr* expr;
    PassOutput output;
  };

  void bake_pass(std::span<Waiting> batch, std::int64_t width) {
    std::deque<SummarySink> sinks;
    std::vector<PassOutput> outputs;
    for (Waiting& waiting : batch) {
      PassOutput& output = outputs.emplace_back(std::move(waiting.output));
      output.sink = &sinks.emplace_back(width, static_cast<int>(output.channels.size()), true);
      output.layout = output.sink->layout();
    }
    baker_.engine().run(baker_.pass(std::move(outputs), window_));
    for (std::size_t i = 0; i < batch.size(); ++i) asked_[batch[i].expr] = sinks[i].digest();
  }

  Baker& baker_;
  std::optional<Rect> window_;
  std::vector<Waiting> waiting_;
  std::unordered_map<const Expr*, Digest> asked_;
  std::unordered_map<const Expr*, Digest> values_;  ///< Lists of lists can be exponentially long.
};

/// Leaves out what is off, and what has no effect on this output.
LockSettings storage_of(const ImageSpec& spec, const FileOptions& files, bool auto_range) {
  LockSettings storage = {{"type", std::string(name_of(spec.type))},
                          {"format", std::string(name_of(spec.format))},
                          {"bits", std::to_string(spec.bits)}};
  if (!stores_floats(spec.format, spec.bits)) {
    if (spec.type == PixelType::number || spec.type == PixelType::data) {
      storage["range"] =
          auto_range ? "auto" : fmt::format("{}..{}", decimal(spec.low), decimal(spec.high));
    }
    if (spec.dither) storage["dither"] = "on";
  }
  if (spec.type == PixelType::normal) storage["green"] = spec.green_down ? "down" : "up";
  if (spec.bottom_up) storage["rows"] = "bottom_up";
  if (spec.grey_as_rgb) storage["grey"] = "rgb";
  if (files.mips) storage["mips"] = "on";
  if (files.atlas != 0) storage["atlas"] = std::to_string(files.atlas);
  if (files.tiles) storage["tiles"] = fmt::format("{}x{}", (*files.tiles)[0], (*files.tiles)[1]);
  return storage;
}

std::vector<LockEntry> hash_outputs(const FilePlan& plan, const FileOptions& files,
                                    const Hasher& hasher) {
  std::vector<LockEntry> entries;
  for (const PlannedOutput& planned : plan.outputs()) {
    const Graph::Output& output = *planned.output;
    entries.push_back({true, output.name, hasher.pixels_of(*output.value).hex(),
                       storage_of(planned.spec, files, files.auto_range && entries.empty()),
                       output.span});
  }
  return entries;
}

}  // namespace

LockSettings lock_canvas(const Canvas& canvas, const RunOptions& run) {
  const auto [x, y, z, w] = canvas.origin;
  LockSettings settings = {
      {"size", canvas.size_text()},
      {"extent", decimal(canvas.extent)},
      {"origin", fmt::format("{},{},{},{}", decimal(x), decimal(y), decimal(z), decimal(w))},
      {"grid", canvas.vertex_grid ? "vertex" : "center"},
      {"wrap", canvas.wrap_text()},
      {"seed", std::to_string(canvas.seed)}};
  if (run.samples != 1) settings["samples"] = std::to_string(run.samples);
  if (const std::optional<Rect>& window = run.window) {
    settings["window"] =
        fmt::format("{},{},{},{}", window->x, window->y, window->width, window->height);
  }
  return settings;
}

Lock make_lock(Source& source, const FileOptions& files, const RunOptions& run,
               const Conventions& conventions) {
  const FilePlan plan(source, files, run, conventions);
  const std::vector<const Graph::NamedValue*> definitions = lock_definitions(source);
  Baker baker(source.graph(), engine_options_with_cache(run), {.samples = run.samples});
  Hasher hasher(baker, run.window);
  for (const PlannedOutput& planned : plan.outputs()) hasher.ask(*planned.output);
  for (const Graph::NamedValue* named : definitions) {
    with_stack_for(named->value->depth, [&] { hasher.ask(*named->value, *named); });
  }
  baker.check_assertions();
  hasher.bake();

  std::vector<LockEntry> outputs = hash_outputs(plan, files, hasher);
  if (files.auto_range && run.window && outputs[0].storage.contains("range")) {
    // Pixels outside the window decide it too, and they are in no hash.
    const auto [low, high] = baker.whole_range(baker.lower(*plan.outputs()[0].output));
    outputs[0].storage["range"] = fmt::format("{}..{}", decimal(low), decimal(high));
  }

  Lock lock{lock_canvas(source.graph().canvas, run)};
  const bool is_bare = source.module().definitions.back().name.empty();
  for (const Graph::NamedValue* named : definitions) {
    const auto output = std::ranges::find(outputs, named->name, &LockEntry::name);
    if (!is_bare && output != outputs.end()) {
      lock.entries.push_back(std::move(*output));
      lock.entries.back().span = named->span;
      outputs.erase(output);
      continue;
    }
    const Expr& expr = *named->value;
    LockEntry& entry =
        lock.entries.emplace_back(LockEntry{.name = named->name, .span = named->span});
    with_stack_for(expr.depth, [&] {
      entry.value =
          expr.kind == Expr::Kind::number ? spell_number(expr) : hasher.value_of(expr).hex();
    });
  }
  lock.entries.insert(lock.entries.end(), outputs.begin(), outputs.end());
  return lock;
}

}  // namespace texkiln
