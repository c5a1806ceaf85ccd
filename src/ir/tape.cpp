#include "ir/tape.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include <utility>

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

/// For each scatter, by the digest of its instances and inputs, the channels that are computed
/// here.
class ScatterGroups {
 public:
  ScatterGroups(std::span<const Value> order, std::unordered_map<std::uint32_t, Need>& needs) {
    for (const Value value : order) {
      const Need& need = needs[value.id];
      if (need.uses == 0 || need.shared || !std::holds_alternative<op::Scatter>(value->operation))
        continue;
      groups_[key_of(value)].push_back(value);
    }
  }

  /// All of them for the first that is asked about, and none for the others.
  std::vector<Value> take(Value channel) { return std::exchange(groups_.at(key_of(channel)), {}); }

 private:
  static Digest key_of(Value channel) {
    Digest key = std::get<op::Scatter>(channel->operation).instances->digest;
    for (const Value input : channel->inputs) key.add(input.id);
    return key;
  }

  std::unordered_map<Digest, std::vector<Value>, Digest::Hasher> groups_;
};

ScatterTapes tapes_for(const std::vector<Value>& channels) {
  const op::Instances& instances = *std::get<op::Scatter>(channels[0]->operation).instances;
  std::vector<Value> results;
  results.reserve(channels.size() + 2);
  for (const Value channel : channels)
    results.push_back(std::get<op::Scatter>(channel->operation).body);
  for (const Value value : {instances.opacity, instances.height}) {
    if (value) results.push_back(value);
  }
  return {make_tape(instances.properties), make_tape(results), channels};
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

  // Returns the registers of its inputs, and frees those that nothing later reads.
  const auto read_inputs = [&](Value value) {
    std::vector<int> registers;
    for (const Value input : value->inputs) {
      Need& of_input = needs[input.id];
      registers.push_back(of_input.location);
      if (--of_input.uses == 0)
        unused[tape.registers[of_input.location]].push_back(of_input.location);
    }
    return registers;
  };

  ScatterGroups groups(order, needs);
  for (const Value value : order) {
    Need& need = needs[value.id];
    if (need.uses == 0) continue;
    Step step{.value = value, .margin = need.margin, .shared = need.shared};
    const Register kind{need.margin, value->uniform};
    if (need.shared) {
      need.location = step.out = take(kind);
    } else if (std::holds_alternative<op::Scatter>(value->operation)) {
      const std::vector<Value> channels = groups.take(value);
      if (channels.empty()) continue;
      ScatterTapes tapes = tapes_for(channels);
      for (const Value channel : channels)
        step.margin = widest(step.margin, needs[channel.id].margin);
      for (const Value channel : channels) {
        tapes.outs.push_back(step.out = needs[channel.id].location = take({step.margin}));
      }
      for (const Value channel : channels) step.inputs = read_inputs(channel);
      step.scatter = std::make_shared<const ScatterTapes>(std::move(tapes));
    } else {
      const bool in_place = value->halo == Halo{};
      if (!in_place) step.out = take(kind);
      step.inputs = read_inputs(value);
      if (in_place) step.out = take(kind);
      need.location = step.out;
    }
    tape.margin = widest(tape.margin, step.margin);
    tape.steps.push_back(std::move(step));
  }
  for (const Value result : results) tape.results.push_back(needs[result.id].location);
  return tape;
}

}  // namespace texkiln
