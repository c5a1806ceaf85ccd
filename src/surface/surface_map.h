// A surface, laid out in a picture of a given size: for each pixel, a point and what is known
// there.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/hash.h"
#include "base/plane.h"
#include "base/triple.h"

namespace texkiln {

struct SurfaceField {
  enum class Kind {
    // These have an axis. The normal and tangent are near to length 1 and to a right angle.
    position,  ///< From the surface's centre.
    normal,
    tangent,
    u_gradient,  ///< How fast u grows along the surface, per world unit.
    v_gradient,
    // These are single numbers.
    handedness,  ///< 1 or -1: the bitangent is this times normal × tangent.
    footprint,   ///< World units that the pixel spans in its longest direction.
    area,        ///< Of the pixel, in any one unit; 0 where it is on no triangle.
    coverage,    ///< 1 on a triangle, and otherwise 0.
    reach,       ///< 1 there and in the padding.
    curvature,   ///< The mean curvature within `radius`: 1/r on a ball of radius r.
  };
  Kind kind = Kind::position;
  int axis = 0;
  double radius = 0;
};

/// Columns and rows of a picture, in rising order, as shares of its width from its top left corner.
struct PictureBlock {
  int width = 0;
  int height = 0;
  const double* x = nullptr;
  const double* y = nullptr;
  int face = 0;
};

/// Where the pixels of one block lie. A thread keeps this from one field to the next.
struct LocatedBlock {
  /// What some of its pixels lie on, or beside.
  struct Owner {
    std::int32_t triangle = -1;  ///< -1 for none.
    bool is_padding = false;
  };
  /// Pixels that are next to each other in a row, and have one owner. They count row by row.
  struct Run {
    int begin = 0;
    int end = 0;
    int owner = 0;
  };

  Digest key;  ///< Of the surface and the block.
  /// Row by row: a direction from a sphere's centre, or the shares of a triangle's corners.
  std::array<std::vector<float>, 3> weights;
  std::vector<Owner> owners;
  std::vector<Run> runs;
  // Room to work in, for each pixel.
  std::vector<std::int32_t> pieces;
  std::vector<int> run_starts;
  std::vector<float> values;
};

class SurfaceMap {
 public:
  /// In world units.
  struct Footprints {
    double least = 0;
    double typical = 0;
    double greatest = 0;
  };

  virtual ~SurfaceMap() = default;

  /// A pixel's value does not depend on the block that it is in.
  void read(const SurfaceField& field, const PictureBlock& block, LocatedBlock& located,
            MutableView out) const {
    const Digest key = digest_of(digest, block.width, block.height, block.face, block.x[0],
                                 block.x[block.width - 1], block.y[0], block.y[block.height - 1]);
    if (located.key != key) locate(block, located);
    located.key = key;
    fill(field, block, located, out);
  }

  /// Must be called for each radius before any thread reads the curvature. Throws past a limit.
  virtual void prepare_curvature(double /*radius*/) const {}

  Digest digest;  ///< Of all that decides its fields.
  Triple centre;
  double diagonal = 0;  ///< Of the box round it.
  Footprints footprints;
  bool has_gaps = false;  ///< Some pixels may lie on no part of it.

 private:
  virtual void locate(const PictureBlock& block, LocatedBlock& located) const = 0;
  virtual void fill(const SurfaceField& field, const PictureBlock& block, LocatedBlock& located,
                    MutableView out) const = 0;
};

}  // namespace texkiln
