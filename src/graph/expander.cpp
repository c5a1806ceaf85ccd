#include "graph/expander.h"

#include <fmt/format.h>

#include <algorithm>

#include "graph/arguments.h"

namespace texkiln {
namespace {

/// Functions that call functions can multiply without end.
constexpr int kMaxVisits = 500'000;
/// A node checks a list each time that it is given one, at this fraction of a visit for an item.
constexpr std::size_t kItemsPerVisit = 16;

Error too_deep(Span span) {
  return error_at(span,
                  fmt::format("expressions are nested deeper than {}, the limit", kMaxGraphDepth));
}

}  // namespace

const Expr& Expander::expand_unfolded(const Syntax& syntax, const Module& module) {
  const Node* node =
      syntax.kind == Syntax::Kind::call ? names_.find_callee(module, syntax).node : nullptr;
  return node != nullptr ? call_node(*node, syntax, {module}, false) : visit(syntax, {module});
}

const Expr& Expander::visit(const Syntax& syntax, const Frame& frame) {
  if (++visits_ > kMaxVisits) {
    throw error_at(syntax.span, fmt::format("with its functions written out, the preset has more "
                                            "than {} terms, the limit",
                                            kMaxVisits));
  }
  if (syntax.kind == Syntax::Kind::number || syntax.kind == Syntax::Kind::text) {
    const Expr*& literal = literals_[&syntax];
    if (literal == nullptr) {
      literal = syntax.kind == Syntax::Kind::text
                    ? &make_text(syntax.text, syntax.span)
                    : &make_number(syntax.number, syntax.span, syntax.whole);
    }
    return *literal;
  }
  if (syntax.kind == Syntax::Kind::name) return visit_name(syntax, frame);

  if (++depth_ > kMaxGraphDepth) throw too_deep(syntax.span);
  const Expr* result = nullptr;
  if (syntax.kind == Syntax::Kind::call) {
    const Callee callee = names_.find_callee(frame.module, syntax);
    result = callee.function != nullptr ? &call_function(*callee.function, syntax, frame)
                                        : &call_node(*callee.node, syntax, frame);
  } else {
    std::vector<const Syntax*> items;
    items.reserve(syntax.arguments.size());
    for (const Named& item : syntax.arguments) items.push_back(item.value);
    result = &visit_items(syntax, items, frame);
  }
  --depth_;
  return *result;
}

const Expr& Expander::visit_name(const Syntax& name, const Frame& frame) {
  for (std::size_t i = 0; i < frame.arguments.size(); ++i) {
    if (frame.parameters[i].name == name.text) return *frame.arguments[i];
  }
  if (const Definition* definition = names_.find_value(frame.module, name.text)) {
    return value_of(*definition);
  }
  return call_node(*registry_.find(name.text), name, frame);
}

const Expr& Expander::visit_items(const Syntax& syntax, std::span<const Syntax* const> items,
                                  const Frame& frame) {
  const bool is_range = syntax.kind == Syntax::Kind::range;
  Expr expr{.kind = is_range ? Expr::Kind::range : Expr::Kind::list, .span = syntax.span};
  for (const Syntax* item : items) {
    expr.items.push_back(&visit(*item, frame));
    expr.item_spans.push_back(item->span);
    if (is_range && expr.items.back()->type != kNumber) {
      throw error_at(item->span,
                     "a range runs between numbers, not " + describe(*expr.items.back()));
    }
  }
  return keep(std::move(expr));
}

const Expr& Expander::call_function(const Definition& function, const Syntax& call,
                                    const Frame& frame) {
  std::vector<const Expr*> arguments;
  const Binding binding = bind_arguments(call, {&function});
  for (const std::vector<const Syntax*>& given : binding.arguments) {
    const Syntax* fallback = function.parameters[arguments.size()].value;
    arguments.push_back(given.empty()
                            ? &visit(*fallback, {*function.module, function.parameters, arguments})
                            : &visit(*given[0], frame));
  }
  const Expr*& result = calls_[{&function, arguments}];
  if (result != nullptr) return *result;
  try {
    result = &visit(*function.body, {*function.module, function.parameters, arguments});
  } catch (const Error& error) {
    // The fault may be in the arguments, so show the outermost call too.
    if (!frame.parameters.empty() || function.parameters.empty()) throw;
    throw Error(error.kind(), fmt::format("{}\n{}", error.what(),
                                          diagnostic(call.name_span, "note", "in this call")));
  }
  return *result;
}

const Expr& Expander::call_node(const Node& node, const Syntax& call, const Frame& frame,
                                bool fold) {
  Expr expr{.kind = Expr::Kind::call, .span = call.span, .node = &node};
  if (call.subject != nullptr) expr.span = join(call.name_span, call.span);
  expr.has_call = true;
  expr.has_raster = node.is_raster;
  const Binding binding = bind_arguments(call, {nullptr, &node});
  for (const std::vector<const Syntax*>& given : binding.arguments) {
    const Parameter& parameter = node.parameters[expr.items.size()];
    const Expr* argument = nullptr;
    if (!given.empty()) {
      argument = parameter.takes == Takes::rest ? &visit_items(call, given, frame)
                                                : &visit(*given[0], frame);
    } else if (parameter.default_number) {
      argument = &make_number(*parameter.default_number, expr.span);
    } else if (!parameter.choices.empty()) {
      argument = &make_text(parameter.choices.front(), expr.span);
    }
    if (argument != nullptr && argument->kind == Expr::Kind::list) {
      visits_ += static_cast<int>(argument->items.size() / kItemsPerVisit);
    }
    expr.items.push_back(argument);
    expr.item_spans.push_back(given.empty() ? expr.span : given[0]->span);
  }

  const Arguments arguments(expr, graph_);
  arguments.validate();
  expr.type = node.type ? node.type(arguments) : kNumber;
  const auto varies = [](const Expr* item) { return item != nullptr && item->has_call; };
  if (fold && node.fold && expr.type == kNumber &&
      std::none_of(expr.items.begin(), expr.items.end(), varies)) {
    return keep({.span = expr.span,
                 .type = kNumber,
                 .number = node.fold(arguments),
                 .is_true = node.name == "true"});
  }
  return keep(std::move(expr));
}

const Expr& Expander::make_number(double number, Span span, std::optional<std::uint64_t> whole) {
  return keep({.span = span, .type = kNumber, .number = number, .whole = whole});
}

const Expr& Expander::make_text(const std::string& text, Span span) {
  Expr expr{.kind = Expr::Kind::text, .span = span, .text = text};
  if (const std::size_t channels = parse_color(text).size(); channels > 0) {
    expr.type = Type{PixelType::color, static_cast<int>(channels)};
  }
  return keep(std::move(expr));
}

const Expr& Expander::keep(Expr expr) {
  for (const Expr* item : expr.items) {
    if (item == nullptr) continue;
    expr.depth = std::max(expr.depth, item->depth + 1);
    expr.has_call |= item->has_call;
    expr.has_raster |= item->has_raster;
  }
  if (expr.depth > kMaxGraphDepth) throw too_deep(expr.span);
  return graph_.expressions.emplace_back(std::move(expr));
}

}  // namespace texkiln
