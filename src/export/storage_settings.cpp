#include "export/storage_settings.h"

#include <fmt/format.h>

#include "base/number.h"
#include "base/suggest.h"
#include "export/mesh/material_maps.h"
#include "graph/canvas.h"
#include "graph/expr.h"

namespace texkiln {
namespace {

using Spec = const ImageSpec&;
using Typed = std::string_view;

std::string only_if(bool applies, std::string_view state = "on") {
  return std::string(applies ? state : "");
}

template <bool FileOptions::*field>
std::string_view turn_on(Typed /*typed*/, FileOptions& files) {
  files.*field = true;
  return "";
}

template <std::string FileOptions::*field>
std::string_view keep_text(Typed typed, FileOptions& files) {
  files.*field = typed;
  return "";
}

template <std::optional<double> FileOptions::*field>
std::string_view keep_number(Typed typed, FileOptions& files) {
  files.*field = parse_real(typed);
  return files.*field ? "" : "a number";
}

std::string number_state(std::optional<double> number) {
  return number ? exact_decimal(*number) : "";
}

std::string range_state(Spec spec) {
  const bool has_range = spec.type == PixelType::number || spec.type == PixelType::data;
  if (!has_range || spec.encoding.is_float()) return "";
  if (spec.options.auto_range) return "auto";
  return fmt::format("{}..{}", exact_decimal(spec.low), exact_decimal(spec.high));
}

/// The top left corner and the steps, on the map, and a hash of its coordinate system.
std::string place_state(Spec spec) {
  if (!spec.georeference) return "";
  const Georeference& place = *spec.georeference;
  Digest system = digest_of(place.keys.text);
  for (const std::uint16_t word : place.keys.directory) system.add(word);
  for (const double number : place.keys.numbers) system.add(number);
  return fmt::format("{},{},{},{},{:.8}", exact_decimal(place.left), exact_decimal(place.top),
                     exact_decimal(place.x_step), exact_decimal(place.y_step), system.hex());
}

std::string_view read_range(Typed typed, FileOptions& files) {
  files.auto_range = typed == "auto";
  files.range = parse_range(typed, parse_real);
  return files.auto_range || files.range ? "" : "LO..HI or auto";
}

std::string_view read_atlas(Typed typed, FileOptions& files) {
  const std::int64_t columns = parse_integer(typed).value_or(0);
  if (columns < 1 || columns > Canvas::kMaxEdge) return "a whole number from 1 to 1048576";
  files.atlas = static_cast<int>(columns);
  return "";
}

}  // namespace

std::span<const StorageSetting> storage_settings() {
  static const std::vector<StorageSetting> table = {
      {"type", [](Spec spec) { return std::string(name_of(spec.type)); }},
      {.name = "format",
       .state = [](Spec spec) { return std::string(spec.format->name); },
       .value = "FORMAT",
       .help = one_of(format_names()) + ". Default: by the extension, or png.",
       .read = keep_text<&FileOptions::format>},
      {.name = "bits",
       .state = [](Spec spec) { return std::to_string(spec.encoding.bits()); },
       .value = "8|16|32",
       .help = "Bits in a sample, for every output.",
       .choices = {"8", "16", "32"},
       .read = [](Typed typed, FileOptions& files) -> Typed {
         files.bits = static_cast<int>(parse_integer(typed).value_or(0));
         return "";
       }},
      {.name = "encoding",
       .state = [](Spec spec) { return std::string(spec.encoding.blocks().name); },
       .value = "bc1|bc3|bc4|bc5|bc7|auto",
       .help = "Block compression, in DDS and KTX2. auto is bc4 for a number, bc5 for a normal and "
               "bc7 for the rest, and leaves a height uncompressed.",
       .choices = {"bc1", "bc3", "bc4", "bc5", "bc7", "auto"},
       .read = keep_text<&FileOptions::encoding>},
      {.name = "dds-header",
       .state = [](Spec spec) { return spec.options.dds_header; },
       .value = "classic|dx10",
       .help = "Older programs read only classic, and only dx10 can mark sRGB. Default: classic "
               "where it says all.",
       .choices = {"classic", "dx10"},
       .read = keep_text<&FileOptions::dds_header>},
      {.name = "range",
       .state = range_state,
       .value = "LO..HI|auto",
       .help = "What the integers of the first output span; auto measures the whole canvas.",
       .read = read_range},
      {.name = "compress",
       .state = [](Spec spec) { return only_if(spec.options.compress_small, "small"); },
       .value = "fast|small",
       .help = "Never changes a pixel. Default fast.",
       .choices = {"fast", "small"},
       .read = [](Typed typed, FileOptions& files) -> Typed {
         files.compress_small = typed == "small";
         return "";
       },
       .changes_samples = false},
      {.name = "green",
       .state =
           [](Spec spec) {
             return only_if(spec.type == PixelType::normal,
                            spec.options.green_down ? "down" : "up");
           },
       .value = "up|down",
       .help = "Normals for OpenGL (up, the default) or DirectX (down).",
       .choices = {"up", "down"},
       .read = [](Typed typed, FileOptions& files) -> Typed {
         (typed == "down" ? files.green_down : files.green_up) = true;
         return "";
       }},
      {.name = "alpha",
       .state = [](Spec spec) { return only_if(spec.options.premultiplied, "premultiplied"); },
       .value = "straight|premultiplied",
       .help = "How colour with alpha is stored in EXR and TIFF. Default straight.",
       .choices = {"straight", "premultiplied"},
       .read = [](Typed typed, FileOptions& files) -> Typed {
         files.premultiplied = typed == "premultiplied";
         return "";
       }},
      {.name = "dither",
       .state = [](Spec spec) { return only_if(spec.options.dither && !spec.encoding.is_float()); },
       .help = "Hides the banding of integer samples.",
       .read = turn_on<&FileOptions::dither>},
      {.name = "mips",
       .state = [](Spec spec) { return only_if(spec.options.mips); },
       .help = "A whole mip chain, in one DDS or KTX2 file or in files named by {mip}.",
       .read = turn_on<&FileOptions::mips>},
      {.name = "cutout",
       .state = [](Spec spec) { return number_state(spec.options.cutout); },
       .value = "CUTOFF",
       .help = "The opacity at which a cut-out is cut, such as 0.5. Each of its mips keeps the "
               "share of pixels that reach it.",
       .read = keep_number<&FileOptions::cutout>},
      {.name = "atlas",
       .state =
           [](Spec spec) {
             return only_if(spec.options.atlas != 0, std::to_string(spec.options.atlas));
           },
       .value = "COLUMNS",
       .help = "Lays the slices of a volume side by side in one picture.",
       .read = read_atlas},
      {.name = "max-error",
       .state = [](Spec spec) { return number_state(spec.options.max_error); },
       .value = "E",
       .help = "Simplifies a mesh until a pixel's height would be off by more than E. Tiles still "
               "meet.",
       .read = keep_number<&FileOptions::max_error>},
      {.name = "textures",
       .state =
           [](Spec spec) {
             return only_if(spec.options.textures != 0, std::to_string(spec.options.textures));
           },
       .value = "N",
       .help =
           "Puts the material into a .glb, with maps of N pixels and normals relative to its mesh.",
       .read = [](Typed typed, FileOptions& files) -> Typed {
         const std::int64_t pixels = parse_integer(typed).value_or(0);
         if (pixels < 1 || pixels > kMaxTextureSide) return "a whole number from 1 to 16384";
         files.textures = static_cast<int>(pixels);
         return "";
       }},
      {"tiles",
       [](Spec spec) {
         const auto& tiles = spec.options.tiles;
         return tiles ? fmt::format("{}x{}", (*tiles)[0], (*tiles)[1]) : "";
       }},
      {"normal-range", [](Spec spec) { return only_if(spec.normals_from_zero, "0..1"); }},
      {"rows", [](Spec spec) { return only_if(spec.bottom_up, "bottom_up"); }},
      {"grey", [](Spec spec) { return only_if(spec.grey_as_rgb, "rgb"); }},
      {"map", place_state},
  };
  return table;
}

}  // namespace texkiln
