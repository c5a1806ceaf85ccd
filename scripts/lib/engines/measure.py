"""Run by scripts/check-engines inside Blender, where the canvas's y is -Y and Z is up."""
import json
import math
import os

import bpy
import numpy
from mathutils import Vector

numpy.bool = bool  # Blender 3.4's glTF importer still uses it.
SIZE = 64
TEXELS = [(column + 0.5, row + 0.5) for row in reversed(range(SIZE)) for column in range(SIZE)]
failures = []


def report(what, errors, limit, percent=100):
    found = numpy.percentile(errors, percent)
    print(f"blender: {what}: {percent}% within {found:.3g}, of {limit} allowed; worst {max(errors):.3g}")
    if not found <= limit:
        failures.append(what)


def height(x, y):
    return 4 * math.sin(x / 5) * math.cos(y / 7)


def degrees_off(pixel, x, y):
    real = Vector((-0.8 * math.cos(x / 5) * math.cos(y / 7), -4 / 7 * math.sin(x / 5) * math.sin(y / 7), 1))
    return math.degrees(real.angle(Vector(2 * pixel[:3] - 1)))


def color_off(pixel, x, y):
    return max(abs(pixel[:3] - (0.1 + 0.8 * x / SIZE, 0.1 + 0.8 * y / SIZE, 0.2)))


def load(name, color_space):
    image = bpy.data.images.load(os.path.abspath(name))
    image.colorspace_settings.name = color_space
    return image


def shaded(thing, off, **what):
    """How far off each texel is, as Cycles shades the object's material."""
    nodes = thing.active_material.node_tree.nodes
    nodes.active = nodes.new("ShaderNodeTexImage")
    image = nodes.active.image = bpy.data.images.new("baked", SIZE, SIZE, float_buffer=True, is_data=True)
    bpy.ops.object.select_all(action="DESELECT")
    thing.select_set(True)
    bpy.context.view_layer.objects.active = thing
    bpy.ops.object.bake(**what)
    return [off(pixel, *place) for pixel, place in zip(numpy.reshape(image.pixels[:], (-1, 4)), TEXELS)]


def plane_with(image, as_normal):
    bpy.ops.mesh.primitive_plane_add()
    plane = bpy.context.object
    plane.active_material = bpy.data.materials.new("material")
    plane.active_material.use_nodes = True
    tree = plane.active_material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image, texture.extension = image, "EXTEND"
    value = texture.outputs["Color"]
    if as_normal:
        normal_map = tree.nodes.new("ShaderNodeNormalMap")
        tree.links.new(value, normal_map.inputs["Color"])
        value = normal_map.outputs["Normal"]
    tree.links.new(value, tree.nodes["Principled BSDF"].inputs["Normal" if as_normal else "Base Color"])
    return plane


def displaced_heights():
    """Of a grid that is set up as `bake --for blender` prints."""
    settings = json.load(open("blender.json"))["engine"]["import"][0]
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=SIZE, y_subdivisions=SIZE, size=settings["size_x"])
    modifier = bpy.context.object.modifiers.new("heights", "DISPLACE")
    modifier.texture = bpy.data.textures.new("heights", "IMAGE")
    modifier.texture.image = load("height.png", settings["color_space"])
    modifier.texture.extension = settings["extension"].upper()
    modifier.texture.use_interpolation = settings["interpolation"]
    modifier.texture_coords, modifier.mid_level, modifier.strength = "UV", settings["midlevel"], settings["scale"]
    points = bpy.context.object.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
    return [abs(p.co.z + settings["location_z"] - height(p.co.x + SIZE / 2, SIZE / 2 - p.co.y)) for p in points]


bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.engine = "CYCLES"
bpy.context.scene.cycles.samples = 1
bpy.context.scene.cycles.use_denoising = False
NORMALS = dict(type="NORMAL", normal_space="OBJECT")
COLORS = dict(type="DIFFUSE", pass_filter={"COLOR"})

bpy.ops.import_scene.gltf(filepath=os.path.abspath("hills.glb"))
hills = next(thing for thing in bpy.data.objects if thing.type == "MESH")
inside = [(x, y) for x in range(1, SIZE) for y in range(1, SIZE)]
hits = [(hills.closest_point_on_mesh((x, -y, height(x, y)))[1], x, y) for x, y in inside]
report("glb heights, in metres", [(hit - Vector((x, -y, height(x, y)))).length for hit, x, y in hits], 0.5)
# The left border is level, so it is one edge, and Blender misshades the sliver along it.
report("glb normals, in degrees", shaded(hills, degrees_off, **NORMALS), 1, percent=99)
report("glb colours", shaded(hills, color_off, **COLORS), 0.02)
report("EXR normals, in degrees", shaded(plane_with(load("normal.exr", "Non-Color"), True), degrees_off, **NORMALS), 2)
for name in "plain.dds", "bc1.dds", "bc3.dds":
    report(f"{name} colours", shaded(plane_with(load(name, "sRGB"), False), color_off, **COLORS), 0.06)
report("displaced heights, in metres", displaced_heights(), 0.001)
assert not failures, failures
