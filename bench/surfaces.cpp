// Baking onto a mesh, beside the same graph on a flat canvas and beside Blender.
#include <fmt/format.h>
#include <fmt/os.h>

#include <cmath>
#include <fstream>
#include <numbers>

#include "commands.h"
#include "sections.h"

namespace texkiln::bench {
namespace {

constexpr const char* kSolidNoise = "fbm(perlin(dims=3), octaves=8)";

/// Prints the processor time of the bake alone: 8 octaves, one sample a pixel, and no file.
constexpr const char* kBlenderBake = R"(
import bpy, time
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.wm.obj_import(filepath="torus.obj")
torus = bpy.context.view_layer.objects.active = bpy.context.scene.objects[0]
torus.active_material = bpy.data.materials.new("noise")
torus.active_material.use_nodes = True
nodes, links = torus.active_material.node_tree.nodes, torus.active_material.node_tree.links
noise = nodes.new("ShaderNodeTexNoise")
noise.inputs["Detail"].default_value = 7
links.new(noise.outputs["Fac"], nodes["Material Output"].inputs["Surface"])
nodes.active = nodes.new("ShaderNodeTexImage")
nodes.active.image = bpy.data.images.new("baked", 4096, 4096, float_buffer=True)
scene = bpy.context.scene
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
start = time.process_time()
bpy.ops.object.bake(type="EMIT", margin=16, margin_type="EXTEND")
print("seconds", time.process_time() - start, file=open("blender.txt", "w"))
)";

/// Of 2·cells² triangles, whose UVs fill the picture.
void write_torus(const std::string& path, int cells) {
  auto file = fmt::output_file(path);
  for (int row = 0; row <= cells; ++row) {
    for (int column = 0; column <= cells; ++column) {
      const double round = 2 * std::numbers::pi * column / cells;
      const double over = 2 * std::numbers::pi * row / cells;
      const double out = 0.2 + 0.1 * std::cos(over);
      file.print("v {:.6f} {:.6f} {:.6f}\nvt {:.6f} {:.6f}\nvn {:.4f} {:.4f} {:.4f}\n",
                 out * std::sin(round), 0.1 * std::sin(over), out * std::cos(round),
                 1.0 * column / cells, 1.0 * row / cells, std::cos(over) * std::sin(round),
                 std::sin(over), std::cos(over) * std::cos(round));
    }
  }
  for (int cell = 0; cell < cells * cells; ++cell) {
    const int first = cell / cells * (cells + 1) + cell % cells + 1;
    file.print("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\nf {0}/{0}/{0} {2}/{2}/{2} {3}/{3}/{3}\n",
               first, first + 1, first + cells + 2, first + cells + 1);
  }
}

Usage surface_usage(const std::string& text, const std::string& flags) {
  return usage_of(
      fmt::format("$texkiln bake -q -e '{}' --size 4096 --threads 1 --format r32 -o /dev/null {}",
                  text, flags));
}

/// The two sides take turns. Returns the mesh's seconds.
double mesh_beside_flat(std::string_view name, const std::string& text, int rounds) {
  std::vector<double> seconds;
  std::vector<double> ratios;
  Usage mesh;
  for (int round = 0; round < rounds; ++round) {
    mesh = surface_usage(text, "--mesh torus.obj");
    const Usage flat = surface_usage(text + " |> warp(by=perlin(dims=3), amount=0.1)", "");
    seconds.push_back(mesh.cpu_seconds);
    ratios.push_back(mesh.cpu_seconds / flat.cpu_seconds);
  }
  print_row(name, median(seconds),
            fmt::format("{:.2f}x behind a warp on a flat canvas; {:.0f} MiB", median(ratios),
                        mesh.peak_bytes / (1 << 20)));
  return median(seconds);
}

}  // namespace

void bench_surfaces() {
  fmt::print("Surfaces at 4096, in processor time\n");
  write_torus("torus.obj", 224);
  write_torus("fine_torus.obj", 708);
  const double noise = mesh_beside_flat("8-octave Perlin on 100,352 triangles", kSolidNoise, 9);
  mesh_beside_flat("its normal", fmt::format("normal({})", kSolidNoise), 3);
  mesh_beside_flat("one octave", "perlin(dims=3)", 5);

  const Usage fine = surface_usage(kSolidNoise, "--mesh fine_torus.obj");
  print_row("the noise on 1,002,528 triangles", fine.cpu_seconds,
            fmt::format("{:.1f}x that on 100,352; {:.0f} MiB", fine.cpu_seconds / noise,
                        fine.peak_bytes / (1 << 20)));
  const double few = cpu_time(5, "-e x --size 64 --mesh torus.obj -o a.exr");
  const double many = cpu_time(3, "-e x --size 64 --mesh fine_torus.obj -o a.exr");
  print_row("reading those triangles", many, fmt::format("{:.1f}x reading 100,352", many / few));
  print_row("mesh_curvature on 100,352",
            surface_usage("mesh_curvature()", "--mesh torus.obj").cpu_seconds);

  std::ofstream("bake.py") << kBlenderBake;
  const Usage whole = usage_of(
      "HOME=$PWD blender -b --factory-startup -noaudio -t 1 --python-exit-code 1 -P bake.py "
      ">/dev/null");
  const double blender = peer_rates("cat blender.txt").at("seconds");
  print_row("Blender's bake of 8 octaves on 100,352", blender,
            fmt::format("{:.0f}x texkiln's time; {:.0f} MiB", blender / noise,
                        whole.peak_bytes / (1 << 20)));
  fmt::print("\n");
}

}  // namespace texkiln::bench
