# Run by scripts/check-engines inside Godot 3, where the canvas's y is Z and Y is up.
extends SceneTree

const SIZE = 64


func report(what, errors, limit, percent = 100):
	errors.sort()
	var found = errors[(errors.size() - 1) * percent / 100]
	print("godot: %s: %d%% within %.3f, of %s allowed; worst %.3f" % [what, percent, found, limit, errors.max()])
	if found > limit:
		OS.exit_code = 1


func pixels_of(texture):
	var image = texture.get_data()
	image.decompress()
	image.lock()
	return image


func color_errors(texture):
	var image = pixels_of(texture)
	var errors = []
	for y in SIZE:
		for x in SIZE:
			var found = image.get_pixel(x, y)
			var real = [0.1 + 0.8 * (x + 0.5) / SIZE, 0.1 + 0.8 * (y + 0.5) / SIZE, 0.2]
			for c in 3:
				errors.append(abs(pow((found[c] + 0.055) / 1.055, 2.4) - real[c]))
	return errors


func _init():
	var mesh = load("res://hills.glb").instance().get_child(0).mesh
	var arrays = mesh.surface_get_arrays(0)
	var material = mesh.surface_get_material(0)
	var map = pixels_of(material.normal_texture)
	var heights = []
	var angles = []
	for i in arrays[Mesh.ARRAY_VERTEX].size():
		var p = arrays[Mesh.ARRAY_VERTEX][i]
		heights.append(abs(p.y - 4 * sin(p.x / 5) * cos(p.z / 7)))
	# At the middle of each triangle, in the frame that Godot's shader makes from what it imported.
	var corners = arrays[Mesh.ARRAY_INDEX]
	var tangents = arrays[Mesh.ARRAY_TANGENT]
	for first in range(0, corners.size(), 3):
		var uv = Vector2()
		var n = Vector3()
		var t = Vector3()
		for i in [corners[first], corners[first + 1], corners[first + 2]]:
			uv += arrays[Mesh.ARRAY_TEX_UV][i] / 3
			n += arrays[Mesh.ARRAY_NORMAL][i]
			t += Vector3(tangents[4 * i], tangents[4 * i + 1], tangents[4 * i + 2])
		var texel = map.get_pixelv((uv * SIZE).floor())
		var b = n.cross(t).normalized() * tangents[4 * corners[first] + 3]
		var found = t.normalized() * (2 * texel.r - 1) + b * (2 * texel.g - 1) + n.normalized() * (2 * texel.b - 1)
		var at = uv * SIZE
		var real = Vector3(-0.8 * cos(at.x / 5) * cos(at.y / 7), 1, 4.0 / 7 * sin(at.x / 5) * sin(at.y / 7))
		angles.append(rad2deg(found.angle_to(real)))
	report("glb heights, in metres", heights, 0.01)
	# The middle of a sliver may lie in a texel that was baked for its neighbour.
	report("glb normals, in degrees", angles, 2, 90)
	report("glb colours", color_errors(material.albedo_texture), 0.06)
	for name in ["plain.dds", "bc1.dds", "bc3.dds"]:
		report(name + " colours", color_errors(load("res://" + name)), 0.06)
	quit()
