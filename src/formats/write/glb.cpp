// Binary glTF 2.0: a JSON chunk, and a binary chunk of all vertices and then all indices. The JSON
// gives the range of the heights, so it is written last, into room that was left for it.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <string>

#include "formats/write/mesh.h"

namespace texkiln {
namespace {

struct Vertex {
  std::array<float, 3> position;
  std::array<float, 3> normal;
  std::array<float, 2> uv;
};
static_assert(sizeof(Vertex) == 32);

struct HeightRange {
  float least = std::numeric_limits<float>::max();
  float most = std::numeric_limits<float>::lowest();

  void include(HeightRange other) {
    least = std::min(least, other.least);
    most = std::max(most, other.most);
  }
};

constexpr std::uint32_t kCellBytes = 6 * sizeof(std::uint32_t);
constexpr std::uint32_t kJsonBytes = 1280;  // With every number at its longest it takes under 1100.
constexpr std::uint32_t kBinaryStart = 12 + 8 + kJsonBytes + 8;

template <class Value>
std::uint8_t* put(const Value& value, std::uint8_t* to) {
  std::memcpy(to, &value, sizeof(value));
  return to + sizeof(value);
}

class GlbSink final : public FileSink {
 public:
  using FileSink::FileSink;

  [[nodiscard]] BandLayout layout() const override {
    BandLayout layout = FileSink::layout();
    layout.encoded_pixel_bytes = sizeof(Vertex) + kCellBytes;
    return layout;
  }

  /// Gives the vertices, the cells above them, and the range of their heights.
  void encode(const Band& band, EncodedBand& encoded) const override {
    const std::uint32_t width = spec().width;
    const auto first = static_cast<std::uint32_t>(band.first_row);
    const std::uint32_t end = first + band.row_count;
    encoded.bytes.resize(vertex_bytes(band.row_count) + index_bytes(end) - index_bytes(first) +
                         sizeof(HeightRange));
    std::uint8_t* to = encoded.bytes.data();
    const std::uint8_t* packed = band.rows;
    HeightRange range;
    for (std::uint32_t row = first; row < end; ++row) {
      for (std::uint32_t column = 0; column < width; ++column, packed += packer().pixel_bytes()) {
        const MeshPixel pixel = read_mesh_pixel(packed);
        range.include({pixel.height, pixel.height});
        to = put(vertex_at(column, row, pixel), to);
      }
    }
    for (std::uint32_t row = std::max(first, 1U); row < end; ++row) {
      for (std::uint32_t column = 0; column + 1 < width; ++column) {
        to = put(cell_triangles(row * width + column, width), to);
      }
    }
    put(range, to);
  }

  void write(const EncodedBand& encoded) override {
    const auto data = std::span(encoded.bytes).first(encoded.bytes.size() - sizeof(HeightRange));
    range_.include(read_as<HeightRange>(&encoded.bytes[data.size()]));
    const std::size_t vertices = vertex_bytes(encoded.row_count);
    file().write_at(kBinaryStart + vertex_bytes(encoded.first_row), data.first(vertices));
    file().write_at(kBinaryStart + vertex_bytes(spec().height) + index_bytes(encoded.first_row),
                    data.subspan(vertices));
  }

  void finish() override {
    std::string json = describe();
    json.resize(kJsonBytes, ' ');
    const auto total = static_cast<std::uint32_t>(file().size());
    // "glTF", its version and length; the length of "JSON"; the length of "BIN".
    const std::array<std::uint32_t, 5> before = {0x46546C67, 2, total, kJsonBytes, 0x4E4F534A};
    const std::array<std::uint32_t, 2> after = {total - kBinaryStart, 0x004E4942};
    std::array<std::uint8_t, kBinaryStart> head = {};
    put(after, std::copy(json.begin(), json.end(), put(before, head.data())));
    file().write_at(0, head);
  }

 private:
  void start() override { file().allow_seeking(); }

  /// Of the first `rows` rows.
  [[nodiscard]] std::size_t vertex_bytes(std::int64_t rows) const {
    return sizeof(Vertex) * spec().width * rows;
  }
  [[nodiscard]] std::size_t index_bytes(std::int64_t rows) const {
    return std::size_t{kCellBytes} * (spec().width - 1) * std::max<std::int64_t>(rows - 1, 0);
  }

  /// Vertices are in world units, so tiles share their edges exactly. So far out that floats could
  /// not place them to 1/128 of a pixel, the node's translation takes the first one's position.
  [[nodiscard]] double shift(double first) const {
    return std::abs(first) > 0x1p17 * spec().mesh.pitch ? first : 0;
  }

  [[nodiscard]] Vertex vertex_at(double column, double row, const MeshPixel& pixel) const {
    const MeshPlacement& mesh = spec().mesh;
    return {{static_cast<float>(mesh.x - shift(mesh.x) + column * mesh.pitch), pixel.height,
             static_cast<float>(mesh.y - shift(mesh.y) + row * mesh.pitch)},
            pixel.normal,
            {static_cast<float>(mesh.u + column * mesh.u_step),
             static_cast<float>(mesh.v + row * mesh.v_step)}};
  }

  [[nodiscard]] std::string describe() const {
    const auto corner = [&](int column, int row, float height) {
      const auto [x, y, z] = vertex_at(column, row, {height, {}}).position;
      return fmt::format("[{},{},{}]", double{x}, double{y}, double{z});
    };
    const std::size_t vertices = vertex_bytes(spec().height);
    const std::size_t indices = index_bytes(spec().height);
    // glTF's default material is a rough metal, which ground is not. 5126 is float, 5125 uint32.
    return fmt::format(
        R"({{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":[0]}}],)"
        R"("nodes":[{{"mesh":0,"translation":[{0},0,{1}]}}],)"
        R"("materials":[{{"pbrMetallicRoughness":{{"metallicFactor":0}}}}],)"
        R"("meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2}},)"
        R"("indices":3,"material":0}}]}}],"buffers":[{{"byteLength":{2}}}],"bufferViews":[)"
        R"({{"buffer":0,"byteLength":{3},"byteStride":32,"target":34962}},)"
        R"({{"buffer":0,"byteOffset":{3},"byteLength":{4},"target":34963}}],"accessors":[)"
        R"({{"bufferView":0,"componentType":5126,"count":{5},"type":"VEC3","min":{6},"max":{7}}},)"
        R"({{"bufferView":0,"byteOffset":12,"componentType":5126,"count":{5},"type":"VEC3"}},)"
        R"({{"bufferView":0,"byteOffset":24,"componentType":5126,"count":{5},"type":"VEC2"}},)"
        R"({{"bufferView":1,"componentType":5125,"count":{8},"type":"SCALAR"}}]}})",
        shift(spec().mesh.x), shift(spec().mesh.y), vertices + indices, vertices, indices,
        vertices / sizeof(Vertex), corner(0, 0, range_.least),
        corner(spec().width - 1, spec().height - 1, range_.most), indices / sizeof(std::uint32_t));
  }

  HeightRange range_;
};

}  // namespace

std::unique_ptr<FileSink> make_glb_sink(const ImageSpec& spec) {
  return std::make_unique<GlbSink>(spec);
}

}  // namespace texkiln
