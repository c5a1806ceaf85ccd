// Finding equal items, and listing what belongs to each.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "base/hash.h"

namespace texkiln {

/// For each of `count` items, the first that has the same `key_of`: an array of 32-bit words.
template <class KeyOf>
std::vector<std::uint32_t> weld(std::size_t count, KeyOf key_of) {
  constexpr std::uint32_t kFree = UINT32_MAX;
  std::vector<std::uint32_t> table(std::bit_ceil(count + count / 4 + 1), kFree);
  std::vector<std::uint32_t> firsts(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto key = key_of(i);
    std::uint64_t hash = 0;
    for (const std::uint32_t word : key) hash = (hash ^ word) * 0x9E3779B97F4A7C15 + (hash >> 32);
    std::size_t slot = mix_bits(hash) & (table.size() - 1);
    while (table[slot] != kFree && key_of(table[slot]) != key) {
      slot = (slot + 1) & (table.size() - 1);
    }
    if (table[slot] == kFree) table[slot] = i;
    firsts[i] = table[slot];
  }
  return firsts;
}

/// Lists of numbers, one for each owner, in one block of memory.
class Lists {
 public:
  Lists() = default;

  /// `each` is called twice, with a function to call as add(owner, item) for every entry.
  template <class Each>
  Lists(std::size_t owners, Each each) : starts_(owners + 2) {
    each([&](std::size_t owner, std::uint32_t /*item*/) { ++starts_[owner + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    each([&](std::size_t owner, std::uint32_t item) { items_[starts_[owner + 1]++] = item; });
  }

  /// In the order that they were added.
  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t owner) const {
    return {items_.data() + starts_[owner], items_.data() + starts_[owner + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> items_;
};

/// As `weld`, for keys whose first word is the index of one of `points`. The faces round a point
/// are mostly near each other in a file, so this seldom misses the cache, as a hash table does.
template <class KeyOf>
std::vector<std::uint32_t> weld_at_points(std::size_t count, std::size_t points, KeyOf key_of) {
  std::vector<std::uint32_t> firsts(count);
  const Lists round(points, [&](auto add) {
    for (std::uint32_t i = 0; i < count; ++i) add(key_of(i)[0], i);
  });
  std::vector<std::pair<decltype(key_of(0)), std::uint32_t>> items;
  for (std::size_t point = 0; point < points; ++point) {
    items.clear();
    for (const std::uint32_t i : round[point]) items.emplace_back(key_of(i), i);
    if (!std::ranges::is_sorted(items)) std::ranges::sort(items);
    for (std::size_t i = 0, first = 0; i < items.size(); ++i) {
      if (items[first].first < items[i].first) first = i;
      firsts[items[i].second] = items[first].second;
    }
  }
  return firsts;
}

}  // namespace texkiln
