#include "verify/lock/lock_hashes.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <unordered_map>

#include "bake/baker.h"
#include "bake/stage_cache.h"
#include "base/number.h"
#include "engine/sinks.h"
#include "export/storage_settings.h"
#include "platform/deep_stack.h"
#include "verify/lock/lock_definitions.h"

namespace texkiln {
namespace {

/// A seed keeps the digits that a double would lose.
std::string spell_number(const Expr& number) {
  const bool is_huge = number.whole && *number.whole > std::uint64_t{1} << 53;
  return is_huge ? std::to_string(*number.whole) : exact_decimal(number.number);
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

LockSettings storage_of(const ImageSpec& spec) {
  LockSettings storage;
  for (const StorageSetting& setting : storage_settings()) {
    std::string state = setting.state(spec);
    if (setting.changes_samples && !state.empty()) storage.emplace(setting.name, std::move(state));
  }
  return storage;
}

std::vector<LockEntry> hash_outputs(const FilePlan& plan, const Hasher& hasher) {
  std::vector<LockEntry> entries;
  for (const PlannedOutput& planned : plan.outputs()) {
    const Graph::Output& output = *planned.output;
    entries.push_back({true, output.name, hasher.pixels_of(*output.value).hex(),
                       storage_of(planned.spec), output.span});
  }
  return entries;
}

}  // namespace

LockSettings lock_canvas(const Canvas& canvas, const RunOptions& run) {
  const auto [x, y, z, w] = canvas.origin;
  LockSettings settings = {{"size", canvas.size_text()},
                           {"extent", exact_decimal(canvas.extent)},
                           {"origin", fmt::format("{},{},{},{}", exact_decimal(x), exact_decimal(y),
                                                  exact_decimal(z), exact_decimal(w))},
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

Lock make_lock(Source& source, const ExportJob& job) {
  const RunOptions& run = job.run;
  const FilePlan plan(source, job);
  const std::vector<const Graph::NamedValue*> definitions = lock_definitions(source);
  Baker baker(source.graph(), engine_options_with_cache(run), {.samples = run.samples});
  Hasher hasher(baker, run.window);
  for (const PlannedOutput& planned : plan.outputs()) hasher.ask(*planned.output);
  for (const Graph::NamedValue* named : definitions) {
    with_stack_for(named->value->depth, [&] { hasher.ask(*named->value, *named); });
  }
  baker.check_assertions();
  hasher.bake();

  std::vector<LockEntry> outputs = hash_outputs(plan, hasher);
  if (job.files.auto_range && run.window && outputs[0].storage.contains("range")) {
    // Pixels outside the window decide it too, and they are in no hash.
    const auto [low, high] = baker.whole_range(baker.lower(*plan.outputs()[0].output));
    outputs[0].storage["range"] = fmt::format("{}..{}", exact_decimal(low), exact_decimal(high));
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
