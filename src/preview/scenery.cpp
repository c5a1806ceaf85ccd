#include "preview/scenery.h"

#include "preview/land_colors.h"

namespace texkiln::preview {

Scenery::Scenery(const Subject& subject)
    : surface_(height_field(subject, kUsualTerrainSlope)), window_(subject.window) {
  const Map& height = *subject.find(role::kHeight);
  span_ = {0, surface_.top};
  if (height.has_own_range())
    span_ = {surface_.from_map_units(height.low), surface_.from_map_units(height.high)};
  layers_.push_back(make_layer(subject, 1));

  if (const Map* sea = subject.find(role::kSeaLevel)) {
    int wet = 0;
    const int right = subject.width() - 1;
    const int bottom = subject.height() - 1;
    constexpr int kSteps = 64;
    for (int i = 0; i < kSteps; ++i) {
      const int x = right * i / kSteps;
      const int y = bottom * i / kSteps;
      for (const auto& [column, row] : {std::pair(x, 0), {x, bottom}, {0, y}, {right, y}}) {
        if (height.image.at(column, row) >= sea->image.at(column, row)) continue;
        if (++wet == kSteps / 2) open_sea_ = surface_.from_map_units(sea->image.at(column, row));
      }
    }
  }
  surface_.heights = layers_[0].tops;
  surface_.top = std::ranges::max(surface_.heights.values);
}

void Scenery::add_detail(const Subject& part, int zoom) {
  layers_.push_back(make_layer(part, zoom));
}

Scenery::Layer Scenery::make_layer(const Subject& subject, int zoom) const {
  const auto scale = static_cast<float>(zoom);
  const auto first_of = [&](std::int64_t fine, std::int64_t coarse) {
    return (static_cast<float>(fine - coarse * zoom) + 0.5F) / scale - 0.5F;
  };
  Layer layer{first_of(subject.window.x, window_.x), first_of(subject.window.y, window_.y), scale,
              subject.wraps_x, subject.wraps_y};
  const Map* albedo = subject.find(role::kAlbedo);
  const Map* normals = subject.find(role::kNormal);
  const Map* sea = subject.find(role::kSeaLevel);
  const Map* water = subject.find(role::kWaterDepth);

  HeightField ground{Plane(subject.width(), subject.height()), 0, subject.wraps_x, subject.wraps_y};
  std::ranges::transform(subject.find(role::kHeight)->image.samples, ground.heights.values.begin(),
                         [&](float height) { return scale * surface_.from_map_units(height); });
  layer.tops = ground.heights;
  const float sight = std::max(0.012F * (span_[1] - span_[0]), 1e-6F);
  const Tints tints;
  for (int y = 0; y < subject.height(); ++y) {
    for (int x = 0; x < subject.width(); ++x) {
      const float here = ground.heights.at(x, y) / scale;
      const float shore = sea != nullptr ? surface_.from_map_units(sea->image.at(x, y)) : span_[0];
      float depth = sea != nullptr ? shore - here : 0;
      if (water != nullptr && water->image.at(x, y) > 0)
        depth = std::max(depth, surface_.from_map_units(surface_.lowest + water->image.at(x, y)));
      layer.tops.at(x, y) = here + std::max(depth, 0.0F);
      const Vec3 normal = normals != nullptr ? pixel(normals->image, x, y) : ground.normal(x, y);
      const float level = span_[1] > shore ? (here - shore) / (span_[1] - shore) : 0;
      layer.patches.push_back({albedo != nullptr ? saturate(pixel(albedo->image, x, y))
                                                 : tints.at(level, normal, sea != nullptr),
                               normal, std::clamp(depth / sight, -1e6F, 1e6F)});
    }
  }
  return layer;
}

float Scenery::Layer::weight_at(float x, float y) const {
  const auto inside = [&](float from_first, int pixels) {
    const float share = from_first * zoom / static_cast<float>(pixels - 1);
    return saturate(12 * std::min(share, 1 - share));
  };
  return std::min(inside(x - left, tops.width), inside(y - top, tops.height));
}

template <class Read>
auto Scenery::blend_layers(float x, float y, const Read& read) const {
  const auto value_of = [&](const Layer& layer) {
    return bilinear(between((x - layer.left) * layer.zoom, layer.tops.width, layer.wraps_x),
                    between((y - layer.top) * layer.zoom, layer.tops.height, layer.wraps_y),
                    [&](int column, int row) {
                      return read(layer, static_cast<std::size_t>(row) * layer.tops.width + column);
                    });
  };
  std::size_t whole = layers_.size() - 1;
  while (whole > 0 && layers_[whole].weight_at(x, y) < 1) --whole;
  auto value = value_of(layers_[whole]);
  for (const Layer& finer : std::span(layers_).subspan(whole + 1)) {
    if (const float weight = finer.weight_at(x, y); weight > 0)
      value = mix(value, value_of(finer), weight);
  }
  return value;
}

bool Scenery::is_on_canvas(float x, float y) const {
  const auto within = [](float position, int pixels, bool wraps) {
    return wraps || (position >= 0 && position <= static_cast<float>(pixels - 1));
  };
  return within(x, surface_.heights.width, surface_.wraps_x) &&
         within(y, surface_.heights.height, surface_.wraps_y);
}

std::optional<float> Scenery::top_at(float x, float y) const {
  if (!is_on_canvas(x, y)) return open_sea_;
  return blend_layers(x, y, [](const Layer& layer, std::size_t i) { return layer.tops.values[i]; });
}

Patch Scenery::patch_at(float x, float y) const {
  Patch patch =
      blend_layers(x, y, [](const Layer& layer, std::size_t i) { return layer.patches[i]; });
  if (is_on_canvas(x, y)) return patch;
  // The sea bed falls away past the edge.
  const auto past = [](float position, int pixels, bool wraps) {
    return wraps ? 0 : std::max({0.0F, -position, position - static_cast<float>(pixels - 1)});
  };
  const float out = past(x, surface_.heights.width, surface_.wraps_x) +
                    past(y, surface_.heights.height, surface_.wraps_y);
  const float fall = saturate(out / (0.15F * size()));
  patch.depth = mix(std::max(patch.depth, 0.5F), 40.0F, fall * fall);
  return patch;
}

}  // namespace texkiln::preview
