## Saves a scene's floor and items as a neuroevo map.

const CELL := 25 # arena units, which is a body's radius
const MOST_CELLS := 250_000


static func save(mind: NeuroevoCompanion, path: String) -> Error:
	var cell := mind.radius
	var bounds := mind._mesh_bounds().grow(2 * cell)
	var size := Vector2i((bounds.size / cell).ceil())
	if not mind._has_mesh() or size.x * size.y > MOST_CELLS:
		mind.complain("A map needs a navigation mesh that is ready, and at most 500 radii square.")
		return ERR_UNAVAILABLE
	var lines := PackedStringArray(["cell = %d" % CELL, 'grid = """'])
	for y in size.y:
		var row := ""
		for x in size.x:
			# The mesh keeps a radius from the walls.
			var centre := bounds.position + Vector2(x + 0.5, y + 0.5) * cell
			row += "." if mind._closest_ground(centre).distance_to(centre) < 1.2 * cell else "#"
		lines.append(row)
	lines.append('"""')
	for item in mind.get_tree().get_nodes_in_group(mind.item_group):
		var place := mind._flat(item)
		if str(item.get(&"kind")) in mind.game.items and mind._path(mind._flat(mind.body), place):
			place = (place - bounds.position) / cell * CELL
			lines.append('\n[[item]]\nkind = "%s"\nat = [%d, %d]' % [item.kind, place.x, place.y])
	var file := FileAccess.open(path, FileAccess.WRITE)
	if not file:
		return FileAccess.get_open_error()
	file.store_string("\n".join(lines) + "\n")
	return OK
