// What --alpha and --for add for particular engines.
#include "export/samples.h"

namespace texkiln::test {
namespace {

std::vector<double> one_pixel(const std::string& words, const std::string& name) {
  const Shell shell;
  shell.output_of("texkiln bake --size 1 " + words + " -o " + name);
  return samples_of(shell / name).values;
}

TEST_CASE("--alpha premultiplied multiplies the stored colour, and TIFF says so") {
  using Values = std::vector<double>;
  CHECK(one_pixel("-e 'rgb(1, 0.5, 0, 0.25)' --alpha premultiplied", "a.exr") ==
        Values{0.25, 0.125, 0, 0.25});
  const Shell shell;
  // OpenImageIO multiplies straight alpha as it reads, so both files must come out alike.
  shell.output_of(
      "for a in straight premultiplied; do texkiln bake --size 1 -e 'rgb(1, 0.5, 0, 0.4)' --alpha "
      "$a -o $a.tif; done; "
      "oiiotool straight.tif premultiplied.tif --fail 0.004 --warn 0.004 --diff");
  CHECK(samples_of(shell / "premultiplied.tif").values == Values{102, 75, 0, 102});
  expect_refused("-e 'rgb(u, 0, 0, v)' --alpha premultiplied -o a.png", "straight alpha");
}

TEST_CASE("Unity's mask holds metallic, occlusion, detail and smoothness") {
  using Values = std::vector<double>;
  const std::string numbers =
      "--out mask -e 'out roughness = 0.2; out metallic = 0.6; out ao = 0.4; out detail = 1' "
      "--for ";
  CHECK(one_pixel(numbers + "unity-urp", "a.png") == Values{153, 102, 0, 204});
  CHECK(one_pixel(numbers + "unity-hdrp", "a.png") == Values{153, 102, 255, 204});
  CHECK(one_pixel("--out mask -e 'out orm = pack(0.4, 0.2, 0.6)' --for unity-urp", "a.png") ==
        Values{153, 102, 0, 204});
  const Shell shell;
  expect(shell,
         "texkiln bake granite --size 8 --for unity-urp -o o/ && test -f o/granite_mask.png && "
         "texkiln check granite --size 8 --for unity-urp --lock l --update",
         0);
  expect_refused("-e 'out mask = u' --for unity-urp -o o/", "output named `mask`");
}

TEST_CASE("Blender's normals run from 0 to 1 in EXR") {
  const std::string slope = "-e 'normal(0.75 * y)' --for blender";
  const std::vector<double> up = one_pixel(slope, "a.exr");
  CHECK(std::abs(up[0] - 0.5) + std::abs(up[1] - 0.8) + std::abs(up[2] - 0.9) < 1e-6);
  CHECK(std::abs(one_pixel(slope + " --green down", "a.exr")[1] - 0.2) < 1e-6);
}

TEST_CASE("a file that the engine misreads gets a note, which its remedy silences") {
  const auto [words, cause, remedy] = GENERATE(table<std::string, std::string, std::string>(
      {{"-e 'rgb(u, v, 0)' --size 8 --for blender -o a.dds", "DX10", "--dds-header classic"},
       {"-e u --size 8 --for godot -o a.dds", "16-bit DDS", "--bits 32"},
       {"-e 'pack(u, v)' --size 8 --for godot -o a.dds", "grey and alpha", "--encoding bc5"},
       {"-e u --size 8 --for godot -o a.exr", "Terrain3D", "--extent 8"},
       {"-e u --size 8416x256 --for unreal -o '{x}.r16'", "8191 quads", "--tiles 3x1"},
       {"granite --size 8 --for unity -o o/", "unity-urp", "--out albedo"}}));
  const Shell shell;
  expect(shell, "texkiln bake --strict " + words, 0, {cause});
  CHECK(shell.run("texkiln bake " + words + " " + remedy).err.find(cause) == std::string::npos);
  expect(shell, "texkiln bake " + words + " " + remedy, 0);
}

}  // namespace
}  // namespace texkiln::test
