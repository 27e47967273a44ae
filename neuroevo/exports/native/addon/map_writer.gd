## Saves a scene's floor and items as a neuroevo map.

const CELL := 25 # arena units, which is a body's radius
const MOST_CELLS := 250_000


static func save(mind: NeuroevoCompanion, path: String) -> Error:
	var cell := mind.radius
	var bounds := mind._mesh_bounds().grow(2 * cell)
	var size := Vector2i((bounds.size / cell).ceil())
	if not mind._mesh_bounds().has_area():
		mind.complain("The navigation mesh is not ready. Bake it, and wait a second before saving.")
		return ERR_UNAVAILABLE
	if size.x * size.y > MOST_CELLS:
		mind.complain("The level is over 500 radii square, which is the limit. Check `body_radius`.")
		return ERR_UNAVAILABLE
	var here := mind._flat(mind.body)
	var lines := PackedStringArray(["cell = %d" % CELL, 'grid = """'])
	for y in size.y:
		var row := ""
		for x in size.x:
			# The mesh keeps a radius from the walls.
			var centre := bounds.position + Vector2(x + 0.5, y + 0.5) * cell
			var ground := mind._closest_ground(centre)
			# The top of a crate has a mesh too, to which there is no way.
			var way := mind._path(here, ground) if ground.distance_to(centre) < 1.2 * cell else PackedVector2Array()
			row += "." if way and way[-1].distance_to(centre) < 1.2 * cell else "#"
		lines.append(row)
	lines.append('"""')
	for item in mind.get_tree().get_nodes_in_group(mind.item_group):
		var place := mind._flat(item)
		if str(item.get(&"kind")) not in mind.game.items:
			mind.complain("The bot's game has no item %s. Export it with your own `--game`." % item.get(&"kind"))
			return ERR_INVALID_DATA
		if mind._path(here, place):
			place = (place - bounds.position) / cell * CELL
			lines.append('\n[[item]]\nkind = "%s"\nat = [%d, %d]' % [item.kind, place.x, place.y])
	if lines[-1] == '"""':
		lines.append("item = []") # or some would be placed
	var file := FileAccess.open(path, FileAccess.WRITE)
	if not file:
		return FileAccess.get_open_error()
	file.store_string("\n".join(lines) + "\n")
	return OK
