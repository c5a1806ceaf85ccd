#include "graph/graph.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/number.h"
#include "base/suggest.h"
#include "graph/arguments.h"
#include "graph/expander.h"

namespace texkiln {
namespace {

class Builder {
 public:
  Builder(const Module& root, const Registry& registry, const Overrides& overrides)
      : root_(root),
        registry_(registry),
        overrides_(overrides),
        names_(root, registry),
        expander_(names_, registry, graph_) {}

  Graph build(ImageFiles& images) && {
    graph_.images = &images;
    read_canvas();
    check_override_names();
    for (const Definition* definition : names_.in_order()) {
      if (definition->kind != Definition::Kind::function) define(*definition);
    }
    for (const Module* module : names_.modules()) {
      for (const Definition& definition : module->definitions) {
        if (definition.kind == Definition::Kind::param) add_param(definition);
      }
      for (const Assertion& assertion : module->assertions) add_assertion(*module, assertion);
    }
    add_outputs();
    return std::move(graph_);
  }

 private:
  void read_canvas() {
    std::set<std::string_view> seen;
    for (const CanvasEntry& entry : root_.canvas) {
      const std::string_view key = entry.key.text();
      if (!seen.insert(key).second)
        throw error_at(entry.key, fmt::format("`{}` is set twice", key));
      const bool known = std::count(Canvas::keys().begin(), Canvas::keys().end(), key) > 0;
      graph_.canvas.set(key, entry.value, known ? entry.value_span : entry.key);
    }
    for (const auto& [key, value] : overrides_.canvas) graph_.canvas.set(key, value);
  }

  [[nodiscard]] bool is_settable(const Definition& definition) const {
    return definition.kind == Definition::Kind::param &&
           names_.find_value(root_, definition.name) == &definition;
  }

  void check_override_names() const {
    std::vector<std::string> known;
    for (const Definition* definition : names_.in_order()) {
      if (is_settable(*definition)) known.push_back(definition->name);
    }
    for (const auto& [name, text] : overrides_.params) {
      if (std::count(known.begin(), known.end(), name) > 0) continue;
      throw error_at({}, fmt::format("{} has no param `{}`", root_.source.name, name),
                     suggest_or_list(name, known));
    }
  }

  void define(const Definition& definition) {
    const Expr* value = &expander_.expand(*definition.body, *definition.module);
    if (definition.kind == Definition::Kind::param) {
      if (value->has_call) {
        throw error_at(definition.body->span, "a param must be a constant",
                       "a number, string, list or range");
      }
      const auto set = overrides_.params.find(definition.name);
      if (set != overrides_.params.end() && is_settable(definition)) {
        value = &read_override(definition.name, set->second, *value);
      }
    }
    expander_.define(definition, *value);
    if (!definition.name.empty()) {
      graph_.values.push_back({definition.name, value, definition.name_span});
    }
  }

  /// A string is taken as typed, with or without quotes; anything else is a constant expression.
  const Expr& read_override(const std::string& name, std::string text, const Expr& original) {
    const Expr* value = nullptr;
    if (original.kind == Expr::Kind::text) {
      if (text.size() >= 2 && text.front() == '"' && text.back() == '"') {
        text = text.substr(1, text.size() - 2);
      }
      value = &expander_.make_text(text, {});
    } else {
      const Module& setting = overrides_.parse(name, text);
      const Names names(setting, registry_);  // It sees the built-in names alone.
      value = &Expander(names, registry_, graph_).expand(*setting.definitions[0].body, setting);
    }
    if (value->kind != original.kind || value->has_call || (original.type && !value->type) ||
        (value->kind == Expr::Kind::number && !is_real(*value))) {
      throw bad_input("param `{}` takes {}, such as {:.60}, not `{:.60}`", name, describe(original),
                      spell(original), text);
    }
    return *value;
  }

  void add_param(const Definition& definition) {
    const Expr& value = expander_.value_of(definition);
    const Expr* allowed = nullptr;
    if (definition.range != nullptr) {
      allowed = &expander_.expand(*definition.range, *definition.module);
      const bool is_range = allowed->kind == Expr::Kind::range && value.kind == Expr::Kind::number;
      const bool is_choice = allowed->kind == Expr::Kind::list &&
                             (value.kind == Expr::Kind::number || value.kind == Expr::Kind::text);
      if (allowed->has_call || (!is_range && !is_choice)) {
        throw error_at(definition.range->span,
                       "`in` takes a constant range for a number, or a list of choices for a "
                       "number or a string");
      }
      const auto is_value = [&](const Expr* item) {
        return item->kind == value.kind && item->number == value.number && item->text == value.text;
      };
      if (is_range ? !(allowed->items[0]->number <= value.number &&
                       value.number <= allowed->items[1]->number)
                   : std::none_of(allowed->items.begin(), allowed->items.end(), is_value)) {
        throw error_at(definition.range->span,
                       fmt::format("param `{}` is {}, which is not in {}", definition.name,
                                   spell(value), spell(*allowed)));
      }
    }
    if (is_settable(definition)) {
      graph_.params.push_back({definition.name, definition.description, &value, allowed});
    }
  }

  void add_assertion(const Module& module, const Assertion& assertion) {
    const Expr& condition = expander_.expand_unfolded(*assertion.condition, module);
    if (condition.type != kNumber) {
      throw error_at(assertion.condition->span,
                     "an assertion must be a comparison, not " + describe(condition));
    }
    graph_.assertions.push_back({&condition, assertion.condition->span, assertion.message});
  }

  void add_outputs() {
    const bool bare = !root_.definitions.empty() && root_.definitions.back().name.empty();
    for (const Definition& definition : root_.definitions) {
      if (bare ? definition.name.empty() : definition.kind == Definition::Kind::output) {
        add_output(definition);
      } else if (bare && definition.kind == Definition::Kind::output && graph_.warnings.empty()) {
        graph_.warnings.push_back(
            diagnostic(root_.definitions.back().name_span, "warning",
                       fmt::format("this bare expression is the only output, so `{}` is not baked",
                                   definition.name)));
      }
    }
  }

  void add_output(const Definition& definition) {
    const Expr& value = expander_.value_of(definition);
    const Span span = definition.body->span;
    if (!value.type) {
      throw error_at(span, "an output must be a number, colour, normal or packed data, not " +
                               describe(value));
    }
    const PixelType type = value.type->pixel;
    std::string name = definition.name;
    if (name.empty()) name = type == PixelType::number ? "height" : name_of(type);
    Graph::Output output{name, &value, span,
                         type == PixelType::number && name == "height" ? -1. : 0};

    if (definition.range != nullptr) {
      const Expr& range = expander_.expand(*definition.range, root_);
      if (type == PixelType::color || type == PixelType::normal) {
        throw error_at(definition.range->span, "only numbers and packed data have a range");
      }
      if (range.kind != Expr::Kind::range || !is_real(*range.items[0]) ||
          !is_real(*range.items[1]) || range.items[0]->number >= range.items[1]->number) {
        throw error_at(definition.range->span, "`range` must be two constants, the lower first",
                       "as in 0..100");
      }
      output.low = range.items[0]->number;
      output.high = range.items[1]->number;
    }
    graph_.outputs.push_back(std::move(output));
  }

  const Module& root_;
  const Registry& registry_;
  const Overrides& overrides_;
  Graph graph_;
  Names names_;
  Expander expander_;
};

}  // namespace

Graph build_graph(const Module& root, const Registry& registry, const Overrides& overrides,
                  ImageFiles& images) {
  return Builder(root, registry, overrides).build(images);
}

}  // namespace texkiln
