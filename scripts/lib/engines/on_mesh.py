"""Run by scripts/check-engines inside Blender, with the program and any meshes as arguments.

texkiln bakes onto each mesh, Blender imports the same file, and Cycles then says where each texel
lies and which way the normal map makes it face. Blender's y is the file's -z, and its z is the y.
"""
import os
import subprocess
import sys

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's glTF importer still uses it.
SIZE = 256
RISE = numpy.array([0.3, 0.2, 0.5])  # Of the height that is baked, in Blender's axes.
texkiln, *meshes = sys.argv[sys.argv.index("--") + 1:]
failures = []


def export_monkeys():
    """A coarse mesh of quads, moved, turned and enlarged, with its UVs as they are and mirrored."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.mesh.primitive_monkey_add(location=(1, 2, 3), rotation=(0.3, 0.5, 0.7))
    bpy.ops.object.shade_smooth()
    bpy.context.object.scale = (1.5, 1.5, 1.5)
    bpy.ops.export_scene.gltf(filepath=os.path.abspath("monkey.glb"))
    for corner in bpy.context.object.data.uv_layers[0].data:
        corner.uv.x = 1 - corner.uv.x
    bpy.ops.wm.obj_export(filepath=os.path.abspath("mirrored_monkey.obj"), export_triangulated_mesh=True)
    return ["monkey.glb", "mirrored_monkey.obj"]


def baked(mesh, text, name):
    subprocess.run([texkiln, "bake", "-q", "-e", text, "--mesh", mesh, "--size", str(SIZE), "--for", "blender",
                    "-o", name], check=True, stdout=subprocess.DEVNULL)
    image = bpy.data.images.load(os.path.abspath(name))
    image.colorspace_settings.name = "Non-Color"
    return image


def texels(image):
    return numpy.reshape(image.pixels[:], (-1, 4))[:, :3]


def shaded(tree, vector):
    """A vector of the material at each texel, or NaN off the mesh. Light cannot be negative."""
    raised = tree.nodes.new("ShaderNodeVectorMath")
    raised.inputs[1].default_value = (16, 16, 16)
    tree.links.new(vector, raised.inputs[0])
    tree.links.new(raised.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
    tree.nodes.active = tree.nodes.new("ShaderNodeTexImage")
    image = tree.nodes.active.image = bpy.data.images.new("baked", SIZE, SIZE, float_buffer=True, is_data=True)
    bpy.ops.object.bake(type="EMIT", margin=0)
    return numpy.where(texels(image) > 0, texels(image) - 16, numpy.nan)


def report(what, errors, limit):
    errors = errors[numpy.isfinite(errors)]
    middle, found = numpy.percentile(errors, [50, 99])
    print(f"blender: {what}: half of {len(errors)} within {middle:.2g}, 99% within {found:.2g}, of {limit} allowed")
    if not found <= limit:
        failures.append(what)


def measure(mesh):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    (bpy.ops.wm.obj_import if mesh.endswith(".obj") else bpy.ops.import_scene.gltf)(filepath=os.path.abspath(mesh))
    thing = bpy.context.view_layer.objects.active = next(one for one in scene.objects if one.type == "MESH")
    if not thing.data.has_custom_normals:
        bpy.ops.object.shade_smooth(use_auto_smooth=True, auto_smooth_angle=numpy.radians(60))
    thing.active_material = bpy.data.materials.new("material")
    thing.active_material.use_nodes = True
    tree = thing.active_material.node_tree
    geometry, texture, normal_map = map(tree.nodes.new, ["ShaderNodeNewGeometry", "ShaderNodeTexImage", "ShaderNodeNormalMap"])
    texture.image, texture.interpolation = baked(mesh, "normal(0.3 * x + 0.5 * y - 0.2 * z)", "normal.exr"), "Closest"
    tree.links.new(texture.outputs["Color"], normal_map.inputs["Color"])

    name = os.path.basename(mesh)
    places = texels(baked(mesh, "pack(x, -z, y)", "places.exr"))
    gaps = numpy.linalg.norm(shaded(tree, geometry.outputs["Position"]) - places, axis=1)
    report(f"{name}, positions as a share of its size", gaps / thing.dimensions.length, 1e-4)
    up = shaded(tree, geometry.outputs["Normal"])
    wanted = up * (1 + up @ RISE)[:, None] - RISE
    found = shaded(tree, normal_map.outputs["Normal"])
    angles = numpy.arctan2(numpy.linalg.norm(numpy.cross(found, wanted), axis=1), (found * wanted).sum(axis=1))
    report(f"{name}, normals in degrees", numpy.degrees(angles), 1)


for each in export_monkeys() + meshes:
    measure(each)
assert not failures, failures
