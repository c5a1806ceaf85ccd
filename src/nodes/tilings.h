// The patterns of `layout`: which tile a position is in, and where in it.
#pragma once

#include "nodes/copies.h"
#include "nodes/lattice_fit.h"

namespace texkiln {

enum class Tiling { grid, brick, hex, herringbone, basket };

struct TilePlace {
  Point local;          ///< From the tile's centre, with x along its length, in world units.
  Point direction;      ///< The cosine and sine of the angle of that x.
  FittedLattice tiles;  ///< Puts all of a tile in one cell, and no two tiles in the same.
  TileShape shape;
};

/// Reads the arguments of a call of `layout`.
TilePlace place_in_tile(const Site& site);

/// The distance to the outline, positive inside.
Value distance_to_joint(const TileShape& shape, const Point& local);

}  // namespace texkiln
