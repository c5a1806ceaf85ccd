// A whole preset as a graph: its canvas, params, outputs and assertions.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "graph/canvas.h"
#include "graph/image_files.h"
#include "graph/node.h"
#include "graph/role.h"
#include "graph/syntax.h"

namespace texkiln {

class MeshFiles;

struct Graph {
  struct Output {
    std::string name;
    const Expr* value = nullptr;
    Span span;
    /// What integer formats span: the declared range, or the default for the name and type.
    double low = 0;
    double high = 1;
    bool has_range = false;   ///< It was declared.
    bool is_member = false;   ///< Of a material.
    bool is_derived = false;  ///< An export added it: the preset does not have it.

    [[nodiscard]] bool plays(const Role& role) const {
      return value->type && role.is_played_by(name, value->type->pixel);
    }
  };
  struct Param {
    std::string name;
    std::string description;
    const Expr* value = nullptr;
    const Expr* allowed = nullptr;  ///< A range, a list, or null.
  };
  struct NamedValue {
    std::string name;
    const Expr* value = nullptr;
    Span span;
    /// For `--out`: the value, or the members of a material. None if a name hides it.
    std::vector<Output> as_outputs;
    std::vector<Output> others;  ///< The other values of a called preset.
  };
  struct Check {
    const Expr* condition = nullptr;
    Span span;
    std::string message;
  };

  Canvas canvas;
  ImageFiles* images = nullptr;
  std::vector<Output> outputs;      ///< Those that are pictures.
  std::vector<Output> point_sets;   ///< The others, whose values have no type.
  bool starts_with_points = false;  ///< The preset's first output is one of those.
  std::vector<Param> params;
  std::vector<NamedValue> values;  ///< Each after those that it depends on.
  std::vector<Check> assertions;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;  ///< Ready to show, as the warnings are.
  std::deque<Expr> expressions;    ///< Owns what the rest point to.
};

/// What the user chose from outside the preset, as typed.
struct Overrides {
  std::map<std::string, std::string> canvas;
  std::map<std::string, std::string> params;
  /// Parses the value of a param that is not a string, as a file of one bare expression.
  std::function<const Module&(const std::string& name, const std::string& text)> parse;
  /// The preset that `like` names at a place, or null if that is not one.
  std::function<const Module*(const std::string& name, Span named_at)> find_preset;
  int likes_followed = 0;  ///< To reach this preset.
  /// Reads a preset that is called by name.
  std::function<const Module&(const std::string& name, Span named_at)> load;
  MeshFiles* meshes = nullptr;
};

/// The graph points into `root`, the files that it uses, `registry` and `images`.
Graph build_graph(const Module& root, const Registry& registry, const Overrides& overrides,
                  ImageFiles& images);

}  // namespace texkiln
