#include "tools/preview/preview.h"

#include "api/baker.h"
#include "api/stage_cache.h"
#include "base/error.h"
#include "base/memory.h"
#include "tools/preview/views.h"

namespace texkiln::preview {
namespace {

using Outputs = std::vector<Graph::Output>;

constexpr int kSlicesShown = 4;
constexpr std::size_t kMaxCurves = 64;

bool has_number(const Outputs& outputs, std::string_view name) {
  return std::any_of(outputs.begin(), outputs.end(), [&](const Graph::Output& output) {
    return output.name == name && output.value->type == kNumber;
  });
}

Outputs chosen_outputs(const Graph& graph, const Request& request) {
  find_output(graph, "");
  if (request.outputs.empty()) return graph.outputs;
  Outputs outputs;
  for (const std::string& name : request.outputs) outputs.push_back(find_output(graph, name));
  return outputs;
}

/// The view that the names of the outputs call for.
View natural_view(const Graph& graph, const Request& request) {
  const Outputs outputs = chosen_outputs(graph, request);
  if (graph.canvas.depth > 1) return View::flat;
  if (has_number(outputs, "roughness") && outputs.size() > 1) return View::material;
  return has_number(outputs, "height") ? View::relief : View::flat;
}

/// What `view` draws, and nothing else.
Outputs outputs_for(View view, const Graph& graph, const Request& request) {
  Outputs outputs = chosen_outputs(graph, request);
  if (view == View::flat || view == View::curve) return outputs;

  std::vector<std::string_view> names{"height", "albedo", "normal", "ao"};
  if (view != View::relief) names.insert(names.end(), {"color", "roughness", "metallic"});
  const auto is_unused = [&](const Graph::Output& output) {
    return std::count(names.begin(), names.end(), output.name) == 0;
  };
  // Failing the usual names, the first output is taken for what its type suggests.
  if (view == View::relief ? !has_number(outputs, "height")
                           : std::all_of(outputs.begin(), outputs.end(), is_unused)) {
    const PixelType type = outputs[0].value->type->pixel;
    if (type == PixelType::data || (view == View::relief && type != PixelType::number)) {
      throw bad_input("this view has no use for `{}`, which is {}; try --view flat, or --out NAME",
                      outputs[0].name, describe(*outputs[0].value));
    }
    outputs[0].name = type == PixelType::number ? "height" : name_of(type);
  }
  std::erase_if(outputs, is_unused);
  for (const Graph::NamedValue& value : graph.values) {
    if (view == View::relief && value.name == "sea_level" && value.value->type == kNumber) {
      outputs.push_back({value.name, value.value, value.span});
    }
  }
  return outputs;
}

Rect window_of(const Graph& graph, const Request& request) {
  return request.run.window.value_or(Rect{0, 0, graph.canvas.width, graph.canvas.height});
}

/// The flat view shows a few evenly spaced slices of a volume, and the others its first.
Subject bake_subject(const Graph& graph, View view, const Request& request) {
  const Canvas& canvas = graph.canvas;
  const bool whole = !request.run.window;
  Subject subject{.x = canvas.grid().x,
                  .window = window_of(graph, request),
                  .shared_edges = whole && canvas.vertex_grid,
                  .wraps_x = whole && canvas.wrap[0],
                  .wraps_y = whole && canvas.wrap[1]};
  if (view == View::curve) {
    subject.window.y += subject.window.height / 2;
    subject.window.height = 1;
  }
  const int slices = view == View::flat ? std::min(canvas.depth, kSlicesShown) : 1;
  for (int i = 0; i < slices; ++i) subject.slices.push_back(i * canvas.depth / slices);

  Baker baker(graph, engine_options_with_cache(request.run), {.samples = request.run.samples});
  std::vector<PassOutput> lowered;
  for (const Graph::Output& output : outputs_for(view, graph, request)) {
    lowered.push_back(baker.lower(output));
    const Type type = output.value->type.value_or(kNumber);
    const Image image{type.pixel, subject.window.width, subject.window.height, slices,
                      type.channels};
    subject.maps.push_back({output.name, image, output.low, output.high});
  }
  Pass pass = baker.pass(std::move(lowered), subject.window);
  pass.slices = 1;
  for (const int slice : subject.slices) {
    pass.first_slice = slice;
    auto map = subject.maps.begin();
    for (const std::vector<float>& samples : baker.engine().run_to_memory(pass)) {
      std::vector<float>& all = map++->image.samples;
      all.insert(all.end(), samples.begin(), samples.end());
    }
  }
  return subject;
}

/// Whether the outputs are numbers that change along x alone, judging by a few scattered rows.
/// Raster nodes may be slow to start, so outputs that have them are not tried.
bool is_profile(const Graph& graph, const Request& request) {
  const Outputs outputs = chosen_outputs(graph, request);
  const Rect window = window_of(graph, request);
  if (window.height == 1) return true;
  std::vector<const Graph::Output*> tried;
  for (const Graph::Output& output : outputs) {
    if (output.value->type != kNumber || output.value->has_raster) return false;
    tried.push_back(&output);
  }
  if (graph.canvas.depth > 1) return false;

  Baker baker(graph, engine_options(request.run));
  const auto row = [&](std::int64_t percent) {
    const Rect line{window.x, window.y + window.height * percent / 100, window.width, 1};
    std::vector<std::vector<float>> values;
    for (Image& image : baker.bake(tried, line)) values.push_back(std::move(image.samples));
    return values;
  };
  const auto varies = [](const std::vector<float>& values) {
    return std::adjacent_find(values.begin(), values.end(), std::not_equal_to()) != values.end();
  };
  const auto first = row(0);
  for (const int percent : {5, 11, 19, 29, 41, 47, 59, 71, 83, 97}) {
    if (row(percent) != first) return false;
  }
  return std::any_of(first.begin(), first.end(), varies);
}

/// Four copies of the baked pixels, so that a seam shows as it would in use.
Subject repeated(Subject subject) {
  const int width = std::max(subject.width() - (subject.shared_edges ? 1 : 0), 1);
  const int height = std::max(subject.height() - (subject.shared_edges ? 1 : 0), 1);
  for (Map& map : subject.maps) {
    const Image& tile = map.image;
    Image four{tile.type, 2 * width, 2 * height, tile.depth, tile.channels};
    require_memory(4. * sizeof(float) * static_cast<double>(tile.samples.size()), "the preview");
    four.samples.reserve(four.index(0, 0, four.depth));
    for (int z = 0; z < tile.depth; ++z) {
      for (int half_row = 0; half_row < 4 * height; ++half_row) {
        const float* row = &tile.samples[tile.index(0, half_row / 2 % height, z)];
        four.samples.insert(four.samples.end(), row, row + tile.index(width, 0));
      }
    }
    map.image = std::move(four);
  }
  subject.wraps_x = subject.wraps_y = true;
  return subject;
}

/// How many panels the flat view has.
std::size_t flat_panels(const Graph& graph, const Request& request) {
  std::size_t count = 0;
  for (const Graph::Output& output : chosen_outputs(graph, request)) {
    const Type type = output.value->type.value_or(kNumber);
    count += type.pixel == PixelType::data ? type.channels : 1;
  }
  return count * std::min(graph.canvas.depth, kSlicesShown);
}

/// Shrinks the canvas so that the whole picture suits a screen, keeping its shape.
void choose_size(Source& source, std::size_t tiles) {
  const Canvas canvas = source.graph().canvas;
  const int edge = tiles == 1    ? 1024
                   : tiles == 2  ? 768
                   : tiles <= 6  ? 512
                   : tiles <= 12 ? 384
                                 : 256;
  const int shared = canvas.vertex_grid ? 1 : 0;
  const int longest = std::max(canvas.width, canvas.height) - shared;
  // A volume's depth in world units follows from its pixels, which are cubes.
  const auto shrunk = [&](int pixels, int least) {
    const std::int64_t steps = (std::int64_t{pixels - shared} * edge + longest / 2) / longest;
    return std::max<std::int64_t>(steps + shared, std::min(pixels, least));
  };
  if (longest <= edge) return;
  std::string size = fmt::format("{}x{}", shrunk(canvas.width, 2), shrunk(canvas.height, 2));
  if (canvas.depth > 1) size += fmt::format("x{}", shrunk(canvas.depth, 2));
  source.set_canvas("size", size);
}

void add_curves(const Subject& subject, const std::string& label, std::vector<Curve>& curves) {
  for (const Map& map : subject.maps) {
    for (int channel = 0; channel < map.image.channels; ++channel) {
      Curve curve{map.name};
      if (map.image.channels > 1) curve.label += fmt::format(".{}", "rgba"[channel]);
      if (!label.empty()) {
        const bool alone = subject.maps.size() == 1 && map.image.channels == 1;
        curve.label = alone ? label : curve.label + " " + label;
      }
      for (int x = 0; x < subject.width(); ++x) {
        curve.x.push_back(subject.x.position(subject.window.x + x));
        curve.y.push_back(map.image.at(x, 0, channel));
      }
      curves.push_back(std::move(curve));
    }
  }
  if (curves.size() > kMaxCurves) {
    throw bad_input("a plot holds at most {} curves; choose outputs with --out", kMaxCurves);
  }
}

Image draw_view(View view, const Subject& subject, int threads) {
  switch (view) {
    case View::relief:
      return draw_relief(subject, threads);
    case View::plane:
      return draw_plane(subject, threads);
    case View::sphere:
      return draw_sphere(subject, threads);
    case View::material:
      return lay_out({{"", draw_sphere(subject, threads)}, {"", draw_plane(subject, threads)}}, 2);
    default: {
      std::vector<Panel> panels = draw_flat(subject, threads);
      // With more than one channel of a volume, each has a row of slices.
      const std::size_t slices = subject.slices.size();
      const bool in_rows = slices > 1 && panels.size() > slices;
      return lay_out(std::move(panels), in_rows ? static_cast<int>(slices) : 0);
    }
  }
}

void apply(const Variant& variant, Source& source) {
  if (variant.param.empty()) {
    source.set_canvas("seed", variant.value);
  } else {
    source.set_param(variant.param, variant.value);
  }
}

}  // namespace

Image draw(Source& source, Request request) {
  const DefaultArithmetic arithmetic;
  const std::vector<Variant>& variants = request.variants;
  // A value that the preset refuses is found before anything is baked.
  bool profile = request.view == View::automatic && is_profile(source.graph(), request);
  for (const Variant& variant : variants) {
    apply(variant, source);
    const Graph& graph = source.graph();
    profile = profile && is_profile(graph, request);
  }

  const bool repeats = request.view == View::repeat;
  View view = profile ? View::curve : request.view;
  if (view == View::automatic || repeats) {
    view = natural_view(source.graph(), request);
    if (view == View::material && repeats) view = View::plane;
    if (view == View::material && variants.size() > 1) view = View::sphere;
  }

  const std::size_t count = std::max<std::size_t>(variants.size(), 1);
  if (request.choose_size && !request.run.window && view != View::curve) {
    const std::size_t each = view == View::flat       ? flat_panels(source.graph(), request)
                             : view == View::material ? 2
                                                      : 1;
    choose_size(source, count * each * (repeats ? 4 : 1));
  }

  const int threads = engine_options(request.run).threads;
  std::vector<Curve> curves;
  std::vector<Panel> panels;
  for (std::size_t i = 0; i < count; ++i) {
    if (!variants.empty()) apply(variants[i], source);
    const std::string label = variants.empty() ? "" : variants[i].label();
    Subject subject = bake_subject(source.graph(), view, request);
    if (repeats) subject = repeated(std::move(subject));
    if (view == View::curve) {
      add_curves(subject, label, curves);
    } else {
      panels.push_back({label, draw_view(view, subject, threads)});
    }
  }
  return view == View::curve ? draw_curves(curves) : lay_out(std::move(panels));
}

}  // namespace texkiln::preview
