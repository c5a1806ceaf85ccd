#include "graph/names.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/suggest.h"
#include "graph/decimal_comma.h"

namespace texkiln {
namespace {

template <class Table>
const Definition* look_up(const Table& table, std::string_view name) {
  const auto found = table.find(name);
  return found != table.end() ? found->second : nullptr;
}

/// A name from a built-in file gives way to the user's, as a node's does, so that the library can
/// grow without breaking presets. Any other clash is an error.
template <class Table>
void define(Table& table, const Definition& definition, Span blame) {
  const bool is_own = blame.file == &definition.module->source;
  const auto [entry, added] = table.emplace(definition.name, &definition);
  const Definition& earlier = *entry->second;
  if (added || &earlier == &definition) return;
  const bool was_built_in = earlier.module->source.built_in;
  if (earlier.module != definition.module &&
      (was_built_in != definition.module->source.built_in || (was_built_in && is_own))) {
    if (was_built_in) entry->second = &definition;
    return;
  }
  throw error_at(blame, fmt::format("`{}` is defined twice", definition.name),
                 fmt::format("it is also defined at {}", earlier.name_span.place()));
}

/// What to type in place of functions that other languages have.
const std::map<std::string_view, std::string_view> kOtherNames = {{"pow", "a ^ b"},
                                                                  {"mod", "a % b"},
                                                                  {"fmod", "a % b"},
                                                                  {"lerp", "mix(a, b, t)"},
                                                                  {"frac", "fract(x)"},
                                                                  {"saturate", "clamp(x)"},
                                                                  {"round", "floor(x + 0.5)"},
                                                                  {"ceil", "-floor(-x)"},
                                                                  {"sign", "(x > 0) - (x < 0)"},
                                                                  {"tan", "sin(x) / cos(x)"},
                                                                  {"voronoi", "worley()"},
                                                                  {"cellular", "worley()"},
                                                                  {"noise", "perlin()"},
                                                                  {"random", "white()"}};

/// A parameter of a function or of a node.
struct Slot {
  std::string name;
  bool required = false;
  bool takes_rest = false;
};

std::vector<Slot> slots_of(const Callee& callee) {
  std::vector<Slot> slots;
  if (callee.function != nullptr) {
    for (const Named& each : callee.function->parameters) {
      slots.push_back({each.name, each.value == nullptr});
    }
  } else {
    for (const Parameter& each : callee.node->parameters) {
      slots.push_back({std::string(each.name), each.required(), each.takes == Takes::rest});
    }
  }
  return slots;
}

}  // namespace

Names::Names(const Module& root, const Registry& registry) : registry_(registry) {
  scope_of(root);
  for (const Module* module : modules_) {
    for (const Definition& definition : module->definitions) {
      check(definition, definition.name_span, 0);
    }
    for (const Assertion& assertion : module->assertions) {
      check(*assertion.condition, *module, {}, 0);
    }
  }
}

const Names::Scope& Names::scope_of(const Module& module) {
  if (const auto found = scopes_.find(&module); found != scopes_.end()) return found->second;
  modules_.push_back(&module);
  Scope scope;
  for (const Use& use : module.uses) {
    const Scope& used = scope_of(*use.module);
    for (const auto& [name, definition] : used.values) define(scope.values, *definition, use.span);
    for (const auto& [name, definition] : used.functions) {
      define(scope.functions, *definition, use.span);
    }
  }
  for (const Definition& definition : module.definitions) {
    if (definition.name.empty()) continue;
    define(definition.kind == Definition::Kind::function ? scope.functions : scope.values,
           definition, definition.name_span);
  }
  return scopes_[&module] = std::move(scope);
}

const Definition* Names::find_value(const Module& module, std::string_view name) const {
  return look_up(scopes_.at(&module).values, name);
}

Callee Names::find_callee(const Module& module, const Syntax& call) const {
  if (const Definition* function = look_up(scopes_.at(&module).functions, call.text)) {
    return {function};
  }
  const Node* node = registry_.find(call.text);
  return {nullptr, node != nullptr && !node->is_value ? node : nullptr};
}

std::vector<std::vector<const Syntax*>> Names::bind(const Syntax& call, const Callee& callee) {
  const std::vector<Slot> slots = slots_of(callee);
  std::vector<std::vector<const Syntax*>> bound(slots.size());
  const auto too_many = [&](const Syntax& argument) {
    const auto after_comma = [](const Named& each) {
      return follows_decimal_comma(each.value->span);
    };
    std::string hint = callee.node != nullptr ? "it is " + callee.node->signature() : "";
    if (std::any_of(call.arguments.begin(), call.arguments.end(), after_comma)) {
      hint += fmt::format("{}{}", hint.empty() ? "" : "; ", kDecimalHint);
    }
    return error_at(argument.span, fmt::format("too many arguments for `{}`", call.text), hint);
  };
  if (call.subject != nullptr) {
    if (slots.empty()) throw too_many(*call.subject);
    bound[callee.node != nullptr ? callee.node->subject : 0].push_back(call.subject);
  }

  std::size_t next = 0;
  for (const Named& argument : call.arguments) {
    if (argument.name.empty()) {
      while (next < slots.size() && !bound[next].empty() && !slots[next].takes_rest) ++next;
      if (next == slots.size()) throw too_many(*argument.value);
      bound[next].push_back(argument.value);
      continue;
    }
    std::vector<std::string> names;
    for (const Slot& slot : slots) {
      if (!slot.takes_rest) names.push_back(slot.name);
    }
    const std::size_t i = std::find(names.begin(), names.end(), argument.name) - names.begin();
    if (i == names.size()) {
      throw error_at(argument.name_span,
                     fmt::format("`{}` has no parameter `{}`", call.text, argument.name),
                     suggest_or_list(argument.name, names));
    }
    if (!bound[i].empty()) {
      throw error_at(argument.name_span, fmt::format("`{}` is given twice", argument.name));
    }
    bound[i].push_back(argument.value);
  }

  if (next < slots.size() && !slots[next].required) refuse_doubtful_comma(call.arguments);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (bound[i].empty() && slots[i].required) {
      const bool of_canvas = callee.node != nullptr && (call.text == "min" || call.text == "max");
      throw error_at(call.name_span, fmt::format("`{}` needs `{}`", call.text, slots[i].name),
                     of_canvas ? fmt::format("over the whole canvas, use `{}imum`", call.text)
                     : callee.node != nullptr ? "it is " + callee.node->signature()
                                              : "");
    }
  }
  return bound;
}

void Names::check(const Definition& definition, Span used_at, int depth) {
  const auto [entry, added] = finished_.emplace(&definition, false);
  if (!added) {
    if (entry->second) return;
    throw error_at(used_at, fmt::format("`{}` is defined through itself", definition.name),
                   "a name has one value, so give the new one another name");
  }
  const std::span<const Named> locals = definition.parameters;
  for (std::size_t i = 0; i < locals.size(); ++i) {
    if (locals[i].value != nullptr) {
      check(*locals[i].value, *definition.module, locals.first(i), depth);
    }
  }
  check(*definition.body, *definition.module, locals, depth);
  finished_[&definition] = true;
  order_.push_back(&definition);
  // After the definition is finished, since a range may well depend on its value.
  if (definition.range != nullptr) check(*definition.range, *definition.module, {}, depth);
}

void Names::check(const Syntax& syntax, const Module& module, std::span<const Named> locals,
                  int depth) {
  if (++depth > kMaxGraphDepth) {
    throw error_at(syntax.span,
                   fmt::format("expressions are nested deeper than {}, the limit", kMaxGraphDepth));
  }
  if (syntax.kind == Syntax::Kind::name) {
    const auto is_it = [&](const Named& local) { return local.name == syntax.text; };
    if (std::any_of(locals.begin(), locals.end(), is_it)) return;
    if (const Definition* value = find_value(module, syntax.text)) {
      return check(*value, syntax.span, depth);
    }
    const Node* node = registry_.find(syntax.text);
    if (node == nullptr || !node->is_value) throw unknown(syntax, module, locals);
  }
  if (syntax.kind == Syntax::Kind::list) refuse_doubtful_comma(syntax.arguments);
  if (syntax.subject != nullptr) check(*syntax.subject, module, locals, depth);
  if (syntax.kind == Syntax::Kind::call) {
    const Callee callee = find_callee(module, syntax);
    if (callee.function == nullptr && callee.node == nullptr) throw unknown(syntax, module, {});
    static_cast<void>(bind(syntax, callee));
    if (callee.function != nullptr) check(*callee.function, syntax.name_span, depth);
  }
  for (const Named& argument : syntax.arguments) check(*argument.value, module, locals, depth);
}

Error Names::unknown(const Syntax& syntax, const Module& module,
                     std::span<const Named> locals) const {
  const std::string& name = syntax.text;
  if (name[0] == '.') {
    return error_at(syntax.name_span, fmt::format("there is no member `{}`", name),
                    "the members are .r, .g, .b and .a");
  }
  const bool called = syntax.kind == Syntax::Kind::call;
  const Scope& scope = scopes_.at(&module);
  std::vector<std::string> known;
  std::vector<std::string> choices;
  for (const Named& local : locals) known.push_back(local.name);
  for (const auto& entry : called ? scope.functions : scope.values) known.emplace_back(entry.first);
  for (const Node& node : registry_.nodes()) {
    if (node.is_value != called) known.emplace_back(node.name);
    for (const Parameter& each : node.parameters) {
      choices.insert(choices.end(), each.choices.begin(), each.choices.end());
    }
  }

  std::string hint = did_you_mean(name, known);
  if (registry_.find(name) != nullptr || (called ? scope.values : scope.functions).contains(name)) {
    hint = called ? "it is a value, so leave out the brackets"
                  : fmt::format("it is a function: did you mean `{}()`?", name);
  } else if (called && kOtherNames.contains(name)) {
    hint = fmt::format("type {}", kOtherNames.at(name));
  } else if (!called && std::count(choices.begin(), choices.end(), name) > 0) {
    hint = fmt::format("did you mean \"{}\", in quotes?", name);
  }
  return error_at(syntax.name_span,
                  fmt::format("unknown {} `{}`", called ? "function" : "name", name), hint);
}

}  // namespace texkiln
