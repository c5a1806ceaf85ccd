#include "ir/tape.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "base/make_error.h"

namespace texkiln {
namespace {

constexpr int kWidestMargin = 256;

struct Need {
  Halo margin;
  int uses = 0;
  bool shared = false;
  int location = 0;
};

Halo widest(Halo a, Halo b) { return {std::max(a.x, b.x), std::max(a.y, b.y)}; }

/// Works back from the results to how often, and how far around the block, each value is read.
std::unordered_map<std::uint32_t, Need> find_needs(std::span<const Value> results,
                                                   std::span<const Value> order) {
  std::unordered_map<std::uint32_t, Need> needs;
  for (const Value result : results) ++needs[result.id].uses;
  for (auto value = order.rbegin(); value != order.rend(); ++value) {
    const Need need = needs[value->id];
    if (need.uses == 0 || need.shared) continue;
    const Halo halo = (*value)->halo;
    if (need.margin.widest() > kWidestMargin && !(*value)->inputs.empty()) {
      throw bad_input("raster nodes inside one another reach more than {} pixels, the limit",
                      kWidestMargin);
    }
    for (const Value input : (*value)->inputs) {
      Need& of_input = needs[input.id];
      ++of_input.uses;
      of_input.margin = widest(of_input.margin, {need.margin.x + halo.x, need.margin.y + halo.y});
      const bool only_reads = input->stage != nullptr && input->inputs.empty();
      of_input.shared |= halo.widest() > kWidestPrivateHalo && !input->uniform && !only_reads;
    }
  }
  return needs;
}

}  // namespace

std::vector<Value> dependencies(std::span<const Value> results) {
  std::vector<Value> found;
  std::unordered_set<std::uint32_t> seen;
  const auto visit = [&](Value value) {
    if (seen.insert(value.id).second) found.push_back(value);
  };
  std::for_each(results.begin(), results.end(), visit);
  for (std::size_t next = 0; next < found.size();) {
    for (const Value input : found[next++]->inputs) visit(input);
  }
  std::sort(found.begin(), found.end(), [](Value a, Value b) { return a.id < b.id; });
  return found;
}

Tape make_tape(std::span<const Value> results) {
  const std::vector<Value> order = dependencies(results);
  std::unordered_map<std::uint32_t, Need> needs = find_needs(results, order);

  Tape tape;
  std::map<Register, std::vector<int>> unused;
  const auto take = [&](const Register& kind) {
    // A chain of halos has a different margin at every link, so a wider register will do. Not for a
    // value with no margin, whose rows should start on a cache line.
    for (auto entry = unused.lower_bound(kind); kind.margin != Halo{} && entry != unused.end();
         ++entry) {
      auto& [other, spare] = *entry;
      if (spare.empty() || other.uniform != kind.uniform || other.margin.y < kind.margin.y)
        continue;
      const int taken = spare.back();
      spare.pop_back();
      return taken;
    }
    std::vector<int>& pool = unused[kind];
    if (pool.empty()) {
      pool.push_back(static_cast<int>(tape.registers.size()));
      tape.registers.push_back(kind);
    }
    const int taken = pool.back();
    pool.pop_back();
    return taken;
  };

  for (const Value value : order) {
    Need& need = needs[value.id];
    if (need.uses == 0) continue;
    Step step{.value = value, .margin = need.margin, .shared = need.shared};
    const Register kind{need.margin, value->uniform};
    const bool in_place = value->halo == Halo{};
    if (!in_place) step.out = take(kind);
    for (const Value input : need.shared ? std::span<const Value>() : value->inputs) {
      Need& of_input = needs[input.id];
      step.inputs.push_back(of_input.location);
      if (--of_input.uses == 0) {
        unused[tape.registers[of_input.location]].push_back(of_input.location);
      }
    }
    if (in_place) step.out = take(kind);
    need.location = step.out;
    tape.margin = widest(tape.margin, need.margin);
    tape.steps.push_back(std::move(step));
  }
  for (const Value result : results) tape.results.push_back(needs[result.id].location);
  return tape;
}

}  // namespace texkiln
