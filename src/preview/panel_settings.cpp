#include "preview/panel_settings.h"

#include "base/make_error.h"

namespace texkiln::preview {
namespace {

constexpr std::size_t kMaxPanels = 64;

Error too_many() { return bad_input("a contact sheet holds at most {} pictures", kMaxPanels); }

}  // namespace

std::vector<Variant> vary_seed(std::uint64_t first, std::uint64_t last) {
  if (first > last) throw bad_input("--seeds takes the lower seed first");
  if (last - first >= kMaxPanels) throw too_many();
  std::vector<Variant> variants;
  for (std::uint64_t i = 0; i <= last - first; ++i) {
    variants.push_back({"", std::to_string(first + i)});
  }
  return variants;
}

std::vector<Variant> vary_param(const Graph& graph, std::string_view typed) {
  std::vector<Variant> variants = variants_of(graph, typed);
  if (variants.size() > kMaxPanels) throw too_many();
  return variants;
}

}  // namespace texkiln::preview
