// The names that give an output, or a value, a meaning: to formats, game engines and previews.
#pragma once

#include <array>
#include <string_view>

#include "texkiln/image.h"

namespace texkiln {

struct Role {
  std::string_view name;
  PixelType type;  ///< What has the name and another type does not play the role.

  [[nodiscard]] constexpr bool is_played_by(std::string_view named, PixelType typed) const {
    return named == name && typed == type;
  }
};

namespace role {

inline constexpr Role kHeight{"height", PixelType::number};
inline constexpr Role kAlbedo{"albedo", PixelType::color};
inline constexpr Role kGreyAlbedo{kAlbedo.name, PixelType::number};
inline constexpr Role kColor{"color", PixelType::color};
inline constexpr Role kNormal{"normal", PixelType::normal};
inline constexpr Role kData{"data", PixelType::data};
inline constexpr Role kRoughness{"roughness", PixelType::number};
inline constexpr Role kMetallic{"metallic", PixelType::number};
inline constexpr Role kOcclusion{"ao", PixelType::number};
inline constexpr Role kOpacity{"opacity", PixelType::number};
inline constexpr Role kEmissive{"emissive", PixelType::color};
inline constexpr Role kGreyEmissive{kEmissive.name, PixelType::number};
/// Where Unity's HDRP shows its detail map, and the packed map that holds that.
inline constexpr Role kDetail{"detail", PixelType::number};
inline constexpr Role kUnityMask{"mask", PixelType::data};
/// Occlusion, roughness and metallic, packed as glTF has them.
inline constexpr Role kOrm{"orm", PixelType::data};
/// Of a planet, from 0 to 1. A preview lays them over its ground.
inline constexpr Role kClouds{"clouds", PixelType::number};
/// A value, not an output: where a preview draws the water.
inline constexpr Role kSeaLevel{"sea_level", PixelType::number};
/// The same for lakes and rivers: how deep they are, and 0 on dry land.
inline constexpr Role kWaterDepth{"water_depth", PixelType::number};

/// What a bare expression of this type is taken for.
constexpr Role of_type(PixelType type) {
  return std::array{kHeight, kColor, kNormal, kData}[static_cast<std::size_t>(type)];
}

}  // namespace role
}  // namespace texkiln
