#include "engine/execute.h"

#include <algorithm>

#include "engine/seed_areas.h"
#include "kernels/simplex_grid.h"
#include "raster/tile_pyramid.h"

namespace texkiln {
namespace {

bool is_grid_simplex(Value value) {
  const auto* noise = std::get_if<op::Noise>(&value->operation);
  const auto* simplex = noise != nullptr ? std::get_if<op::Simplex>(noise->kind.get()) : nullptr;
  return simplex != nullptr && simplex->on_grid;
}

struct NoiseRunner {
  Simd simd;
  const NoiseBlock& block;
  std::span<const WorleyExtra> extras;
  Value addend;

  void operator()(const op::Corners& corners) const {
    CornerNoise noise = corners.noise;
    noise.permutation = corners.permutation.data();
    const bool on_grid = block.lattice->is_grid() && noise.derivative_axis < 0;
    (on_grid ? grid_noise : corner_noise)(simd, noise, block);
  }
  void operator()(const op::Simplex& simplex) const {
    if (!simplex.on_grid) return simplex_noise(simd, simplex.noise, block);
    grid_simplex_noise(simd, simplex.noise, block, addend && is_grid_simplex(addend));
  }
  void operator()(const WorleyNoise& worley) const { worley_noise(simd, worley, block, extras); }
  void operator()(const GullyNoise& gullies) const { gully_noise(simd, gullies, block); }
  void operator()(const op::White& /*white*/) const { white_noise(simd, block); }
  void operator()(const op::Profile& profile) const {
    profile_noise(simd, profile.points, profile.interpolation, block);
  }
};

class OperationRunner {
 public:
  OperationRunner(Value value, const Call& call)
      : value_(value), call_(call), width_(call.block.width), height_(call.block.height) {}

  void operator()(const op::Constant& constant) const { fill(static_cast<float>(constant.value)); }

  void operator()(const op::Arithmetic& arithmetic) const {
    pointwise(call_.simd, arithmetic.math, call_.inputs, call_.out, width_, height_);
  }

  void operator()(const op::Neighbour& neighbour) const {
    const View moved = call_.inputs[0].moved(neighbour.dx, neighbour.dy);
    pointwise(call_.simd, Math::copy, {&moved, 1}, call_.out, width_, height_);
  }

  void operator()(const op::Position& position) const {
    const View rest = call_.inputs.empty() ? View{} : call_.inputs[0];
    evaluate_coordinate(call_.simd, position.coordinate, call_.block, rest, call_.out);
  }

  void operator()(const op::Radius& radius) const {
    std::array<View, 3> rests;
    for (std::size_t i = 0, next = 0; i < rests.size(); ++i) {
      if (radius.displaced[i]) rests[i] = call_.inputs[next++];
    }
    evaluate_radius(call_.simd, radius.parts, radius.reduction, call_.block, rests.data(),
                    call_.out);
  }

  void operator()(const op::Noise& noise) const {
    std::array<View, kMaxDims> displacements;
    int next = 0;
    for (int a = 0; a < noise.lattice.dims; ++a) {
      if (noise.lattice.axes[a].displacement_scale != 0) displacements[a] = call_.inputs[next++];
    }
    const View seeds = noise.lattice.seeded_axis >= 0 ? call_.inputs[next++] : View{};
    NoiseBlock block =
        call_.scratch.lattice.place(call_.simd, noise.lattice, call_.block, displacements, seeds);
    if (std::holds_alternative<GullyNoise>(*noise.kind))
      block.fields = {call_.inputs[next], call_.inputs[next + 1]};
    if (noise.has_addend) block.addend = call_.inputs.back();
    block.weight = noise.weight;
    block.out = call_.out;
    std::visit(NoiseRunner{call_.simd, block, call_.extras,
                           noise.has_addend ? value_->inputs.back() : Value()},
               *noise.kind);
  }

  void operator()(const op::Convolve& filter) const {
    const auto above = static_cast<int>(filter.down.size());
    const int rows = height_ + 2 * above;
    const int stride = padded_width(width_) + kRowPadding;
    std::vector<float>& scratch = call_.scratch.floats;
    scratch.resize(std::max<std::size_t>(scratch.size(), stride * rows));
    const MutableView between{scratch.data(), stride};
    convolve(call_.simd, {call_.inputs[0].moved(0, -above), between, width_, rows}, filter.across,
             1);
    convolve(call_.simd, {between.moved(0, above), call_.out, width_, height_}, filter.down,
             stride);
  }

  void operator()(const op::Horizon& horizon) const {
    open_sky(call_.simd, {call_.inputs[0], call_.out, width_, height_}, horizon.taps);
  }

  void operator()(const op::Statistic& statistic) const {
    float value = 0;
    call_.read_stage(0, {statistic.which, 0, 1, 1}, {}, {&value, 0});
    fill(value);
  }

  void operator()(const op::ReadStage& read) const {
    Sheet sheet{call_.sheet.slice};
    const RectReader reader = [&](const Rect& rect, MutableView out) {
      call_.read_stage(read.channel, rect, sheet, out);
    };
    if (!read.seeded) return look_up(read.lookup, reader);

    // The output may be one of the inputs, so it is written only when all have been read.
    const View seeds = call_.inputs.back();
    Plane part(width_, height_);
    Plane all(width_, height_);
    for (const auto& [seed, area] : seed_areas(seeds, width_, height_)) {
      sheet.seed = seed;
      LookupBlock pixels{call_.block, rests_of(read.lookup), {part.row(0), width_}, call_.simd};
      pixels.block = {
          area.width(),  area.height(), call_.block.x + area.left, call_.block.y + area.top,
          call_.block.z, call_.block.w};
      for (View& rest : pixels.rests) {
        if (rest.origin != nullptr) rest = rest.moved(area.left, area.top);
      }
      interpolate(read.lookup, pixels, reader, call_.scratch.floats);
      for (int y = area.top; y < area.bottom; ++y) {
        for (int x = area.left; x < area.right; ++x) {
          if (same_seed(seeds.row(y)[x], seed)) all.at(x, y) = part.at(x - area.left, y - area.top);
        }
      }
    }
    for (int y = 0; y < height_; ++y) std::copy_n(all.row(y), width_, call_.out.row(y));
  }

  void operator()(const op::OutlineDistance& distance) const {
    outline_distance(call_.simd, *distance.outline,
                     {call_.inputs[0], call_.inputs[1], call_.out, width_, height_});
  }

  void operator()(const op::ShapeCorridor& shape) const {
    const auto levels = [&] {
      const std::size_t count = shape.corridor->stations.size();
      std::vector<float>& scratch = call_.scratch.floats;
      scratch.resize(std::max(scratch.size(), count));
      CorridorLevels read{std::span(scratch).first(count)};
      call_.read_stage(0, {0, 0, static_cast<int>(count), 1}, {}, {scratch.data(), 0});
      call_.read_stage(1, {0, 0, 1, 1}, {}, {&read.steepest, 0});
      return read;
    };
    const View ground = call_.inputs.size() > 2 ? call_.inputs[2] : View{};
    shape_corridor(call_.simd, *shape.corridor,
                   {call_.inputs[0], call_.inputs[1], ground, call_.out, width_, height_}, levels);
  }

  void operator()(const op::Input& input) const {
    if (call_.given.empty()) return fill(call_.sheet.seed);
    pointwise(call_.simd, Math::copy, call_.given.subspan(input.slot, 1), call_.out, width_,
              height_);
  }

  void operator()(const op::Scatter& /*scatter*/) const {}

  void operator()(const op::ReadImage& read) const {
    look_up(read.lookup, [&](const Rect& rect, MutableView out) {
      read_plane(*read.plane, read.periods, rect, out);
    });
  }

  void operator()(const op::ReadAreas& read) const {
    read_areas(*read.plane, read.area, pixels_for(read.area.lookup), call_.scratch.floats);
  }

  void operator()(const op::ReadSurface& read) const {
    const Block& block = call_.block;
    read.surface->read(read.field, {width_, height_, block.x, block.y, static_cast<int>(block.z)},
                       call_.scratch.located, call_.out);
  }

  void operator()(const op::ReadPyramid& read) const {
    const std::span<const View> in = call_.inputs;
    read_pyramid(*call_.whole_stage, read.picture,
                 {in[0], in[1], in[2], in[3], call_.out, width_, height_});
  }

  void operator()(const op::CopyPixels& copy) const {
    const Image& image = *copy.image;
    const Block& block = call_.block;
    for (int y = 0; y < height_; ++y) {
      const float* from = &image.samples[image.index(
          static_cast<int>(block.x[0]), static_cast<int>(block.y[y]), static_cast<int>(block.z))];
      for (int x = 0; x < width_; ++x)
        call_.out.row(y)[x] = from[x * image.channels + copy.channel];
    }
  }

 private:
  void fill(float value) const {
    for (int y = 0; y < height_; ++y) std::fill_n(call_.out.row(y), padded_width(width_), value);
  }

  [[nodiscard]] std::array<View, 2> rests_of(const PlaneLookup& lookup) const {
    std::array<View, 2> rests;
    for (std::size_t a = 0, next = 0; a < rests.size(); ++a) {
      if (lookup.rest_scales[a] != 0) rests[a] = call_.inputs[next++];
    }
    return rests;
  }

  [[nodiscard]] LookupBlock pixels_for(const PlaneLookup& lookup) const {
    return {call_.block, rests_of(lookup), call_.out, call_.simd};
  }

  void look_up(const PlaneLookup& lookup, const RectReader& read) const {
    interpolate(lookup, pixels_for(lookup), read, call_.scratch.floats);
  }

  Value value_;
  const Call& call_;
  int width_;
  int height_;
};

}  // namespace

void execute(Value value, const Call& call) {
  std::visit(OperationRunner(value, call), value->operation);
}

}  // namespace texkiln
