#include "verify/lock/lock_compare.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.h"
#include "base/wording.h"

namespace texkiln {
namespace {

using Entries = std::vector<LockEntry>;

class Index {
 public:
  explicit Index(const Entries& entries) {
    for (const LockEntry& entry : entries) by_name_[{entry.is_output, entry.name}] = &entry;
  }

  /// The entry of the same kind and name, or null.
  [[nodiscard]] const LockEntry* find(const LockEntry& like) const {
    const auto found = by_name_.find({like.is_output, like.name});
    return found != by_name_.end() ? found->second : nullptr;
  }

 private:
  std::map<std::pair<bool, std::string_view>, const LockEntry*> by_name_;
};

/// The first few, since a preset may have thousands of definitions.
std::string join(const std::vector<std::string>& parts) {
  constexpr std::size_t kShown = 8;
  std::string text;
  for (std::size_t i = 0; i < std::min(parts.size(), kShown); ++i) {
    if (i > 0) text += ", ";
    text += parts[i];
  }
  if (parts.size() > kShown) text += fmt::format(" and {} more", parts.size() - kShown);
  return printable(text);
}

/// Such as "size was 64x64 and is 32x32"; empty if they agree.
std::string describe_changes(const LockSettings& locked, const LockSettings& now) {
  LockSettings both = locked;
  both.insert(now.begin(), now.end());
  std::vector<std::string> changes;
  for (const auto& setting : both) {
    const std::string& key = setting.first;
    const std::string before = locked.contains(key) ? locked.at(key) : "not set";
    const std::string after = now.contains(key) ? now.at(key) : "not set";
    if (before != after) changes.push_back(fmt::format("{} was {} and is {}", key, before, after));
  }
  return join(changes);
}

/// The values that came, went, or kept their hash under a new name; empty if there are none.
std::string describe_names(const Entries& locked, const Entries& now) {
  const Index old_names(locked);
  const Index new_names(now);
  std::multimap<std::string_view, std::string_view> gone;  // Names by value.
  for (const LockEntry& entry : locked) {
    if (!entry.is_output && new_names.find(entry) == nullptr) gone.emplace(entry.value, entry.name);
  }
  std::vector<std::string> changes;
  for (const LockEntry& entry : now) {
    if (entry.is_output || old_names.find(entry) != nullptr) continue;
    if (const auto same = gone.lower_bound(entry.value);
        same != gone.end() && same->first == entry.value) {
      changes.push_back(fmt::format("`{}` is renamed `{}`", same->second, entry.name));
      gone.erase(same);
    } else {
      changes.push_back(fmt::format("`{}` is new at {}", entry.name, entry.span.place()));
    }
  }
  for (const auto& entry : gone) changes.push_back(fmt::format("`{}` is gone", entry.second));
  return join(changes);
}

CaseResult compare_definitions(const Entries& locked, const Entries& now) {
  const Index before(locked);
  std::vector<const LockEntry*> changed;
  for (const LockEntry& entry : now) {
    const LockEntry* old = before.find(entry);
    if (old != nullptr && old->value != entry.value) changed.push_back(&entry);
  }
  const std::string names = describe_names(locked, now);
  if (changed.empty()) {
    return {.name = "definitions",
            .message = names.empty()
                           ? "unchanged"
                           : fmt::format("none changed, but {}; --update records that", names)};
  }

  const LockEntry& first = *changed[0];
  const std::string& old_value = before.find(first)->value;
  std::string message = fmt::format("{}: `{}` is the first definition that changed",
                                    printable(first.span.place()), first.name);
  if (std::max(old_value.size(), first.value.size()) < Digest().hex().size()) {
    message += fmt::format(", from {} to {}", old_value, first.value);
  }
  if (changed.size() > 1) {
    message += fmt::format("; so did {}", counted(std::ssize(changed) - 1, "later one"));
  }
  if (!names.empty()) message += fmt::format("; also, {}", names);
  return {"definitions", "definition_changed", message};
}

CaseResult compare_output(const LockEntry* locked, const LockEntry& now) {
  const std::string name = fmt::format("output {}", now.name);
  if (locked == nullptr) return {name, "output_added", "it is not in the lock"};
  LockSettings before = locked->storage;
  LockSettings after = now.storage;
  const auto old_normals = before.extract(kMeshNormalsKey);
  const auto new_normals = after.extract(kMeshNormalsKey);
  const std::string storage = describe_changes(before, after);
  if (locked->value != now.value) {
    return {name, "pixels_differ",
            fmt::format("its values changed{}{}", storage.empty() ? "" : ", and ", storage)};
  }
  if (old_normals && new_normals && old_normals.mapped() != new_normals.mapped()) {
    return {name, "pixels_differ",
            "its heights are the same, but the normals on its border changed"};
  }
  if (storage.empty()) return {.name = name, .message = "unchanged"};
  return {name, "storage_changed", fmt::format("its values are the same, but {}", storage)};
}

}  // namespace

CaseResult compare_canvases(const LockSettings& locked, const LockSettings& now) {
  const std::string changes = describe_changes(locked, now);
  if (changes.empty()) return {.name = "canvas", .message = "unchanged"};
  return {"canvas", "canvas_changed", fmt::format("the canvas changed: {}", changes)};
}

bool lacks_mesh_normals(const Entries& locked, const Entries& now) {
  const Index before(locked);
  return std::ranges::any_of(now, [&](const LockEntry& entry) {
    const LockEntry* old = before.find(entry);
    return old != nullptr && entry.storage.contains(kMeshNormalsKey) &&
           !old->storage.contains(kMeshNormalsKey);
  });
}

std::vector<CaseResult> compare_entries(const Entries& locked, const Entries& now) {
  std::vector<CaseResult> cases = {compare_definitions(locked, now)};
  const Index before(locked);
  for (const LockEntry& entry : now) {
    if (entry.is_output) cases.push_back(compare_output(before.find(entry), entry));
  }
  const Index after(now);
  for (const LockEntry& entry : locked) {
    if (!entry.is_output || after.find(entry) != nullptr) continue;
    cases.push_back({fmt::format("output {}", entry.name), "output_removed",
                     "it is in the lock, but is no longer baked"});
  }
  return cases;
}

}  // namespace texkiln
