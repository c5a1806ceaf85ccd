#include "graph/called_canvas.h"

#include <fmt/format.h>

#include <algorithm>

namespace texkiln {
namespace {

const CanvasEntry* entry_for(const Module* module, std::string_view key) {
  const auto found = std::ranges::find(module->canvas, key,
                                       [](const CanvasEntry& entry) { return entry.key.text(); });
  return found != module->canvas.end() ? &*found : nullptr;
}

Canvas with_only(const CanvasEntry& entry) {
  Canvas canvas;
  canvas.set(entry.key.text(), entry.value, entry.value_span);
  return canvas;
}

}  // namespace

CanvasSettings called_canvas(const Expansion& expansion) {
  const auto is_given = [&](const std::string& key) {
    return expansion.overrides.canvas.contains(key) ||
           entry_for(expansion.calling[0], key) != nullptr;
  };
  CanvasSettings settings;
  for (const std::string& key : Canvas::keys()) {
    if (key == "like" || is_given(key) || (key == "size" && is_given("like"))) continue;
    if (expansion.graph.canvas.surface && (key == "wrap" || key == "grid")) continue;
    const CanvasEntry* chosen = nullptr;
    for (const auto& [chain, named_at] : expansion.called) {
      const auto gives_it = [&](const Module* module) { return entry_for(module, key) != nullptr; };
      if (std::ranges::find_if(chain, gives_it) != chain.end() - 1) continue;
      const CanvasEntry* entry = entry_for(chain.back(), key);
      if (chosen != nullptr && with_only(*chosen) != with_only(*entry)) {
        throw error_at(
            named_at,
            fmt::format("the called presets disagree on `{}`: {} has {}, and {} has {}", key,
                        chosen->key.file->name, chosen->value, entry->key.file->name, entry->value),
            fmt::format("choose with `canvas {0}=...` or --{0}", key));
      }
      chosen = entry;
      settings[key] = key == "mesh" ? with_only(*entry).mesh.path.string() : entry->value;
    }
  }
  return settings;
}

}  // namespace texkiln
