// Bakes a preset and draws it for a person to judge. docs/preview.md describes the views.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "preview/camera.h"
#include "preview/panel_settings.h"
#include "preview/subject.h"
#include "texkiln/options.h"

namespace texkiln::preview {

enum class View { automatic, relief, material, plane, sphere, repeat, curve, flat, aerial, ground };
inline constexpr std::array<std::string_view, 10> kViewNames{
    "auto", "relief", "material", "plane", "sphere", "repeat", "curve", "flat", "aerial", "ground"};

struct Request {
  View view = View::automatic;
  std::vector<std::string> outputs;  ///< All by default.
  std::vector<Variant> variants;     ///< Those of a contact sheet.
  bool choose_size = true;           ///< Shrinks a large canvas, unless there is a window.
  RunOptions run;
  Viewpoint viewpoint;
};

/// A linear RGB picture. It leaves the size and the last variant set in `source`.
Image draw(Source& source, Request request, Memory& memory);

}  // namespace texkiln::preview
