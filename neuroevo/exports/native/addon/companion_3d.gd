class_name NeuroevoCompanion3D
extends NeuroevoCompanion
## Plays its parent, a Node3D, by the scene's own physics and navigation.
##
## A bot sees the world from above. A place that it asks about is taken to be on the floor of whatever it knows
## to be closest to that, so it can follow its player up a ramp, or to the floor overhead.

const FLOOR_SLOPE := 0.7 ## A ray goes on over a surface whose normal is at least this upright.
const SAME_FLOOR := 12.0 ## Radii, within which a place is on the floor of what is there.

@export_flags_3d_physics var wall_mask := 1
@export_flags_3d_navigation var navigation_layers := 1
@export var eye_height := 0.5 ## Of its rays, above a body's origin.

var velocity: Vector3: ## That it wants, along the ground.
	get:
		return Vector3(_move.x, 0, _move.y)
var facing: Vector3:
	get:
		return Vector3(_facing.x, 0, _facing.y)
var goal: Vector3: ## Where it is heading, if it `has_goal`.
	get:
		return _lifted(_goal)

var _query := PhysicsRayQueryParameters3D.new()
var _last_path := PackedVector3Array()
var _places := PackedVector3Array() # of all that it knows of
var _drawing: MeshInstance3D
var _label: Label3D
@onready var _world: World3D = get_parent().get_world_3d()


func _decide() -> void:
	_places = PackedVector3Array(_roster.landmarks().map(func(node): return node.global_position))
	super()


func _flat(thing: Variant) -> Vector2:
	var place = thing.global_position if thing is Node3D else thing
	return Vector2(place.x, place.z) if place is Vector3 else Vector2.ZERO


func _width_of_body() -> float:
	for child in body.get_children():
		if child is CollisionShape3D and child.shape:
			return child.shape.get_debug_mesh().get_aabb().size.x * child.global_basis.get_scale().x
	return 0.0


func _heading(node: Node) -> Vector2:
	return _flat(-node.global_basis.z)


func _lifted(place: Vector2, within := SAME_FLOOR, among := _places) -> Vector3:
	var height: float = body.global_position.y
	var least := within * radius
	for known in among:
		var distance := Vector2(known.x, known.z).distance_to(place)
		if distance < least:
			height = known.y
			least = distance
	return Vector3(place.x, height, place.y)


func _start(place: Vector2) -> Vector3:
	if place.distance_to(_flat(body)) < radius / 4:
		return body.global_position
	return _lifted(place, 1, _last_path + _places)


func _ray(from: Vector2, to: Vector2) -> float:
	var start := _start(from)
	var end := _lifted(to, 0.25)
	var hit := _hit(start, end)
	# Nothing is there, so it is feeling for walls, and follows a ramp.
	for attempt in 3 if end.y == body.global_position.y else 0:
		if hit and hit.normal.y > FLOOR_SLOPE:
			hit = _hit(hit.position, Vector3(to.x, hit.position.y, to.y))
	return minf(from.distance_to(_flat(hit.position)) / from.distance_to(to), 0.999) if hit else 1.0


func _hit(from: Vector3, to: Vector3) -> Dictionary:
	_query.from = from + Vector3.UP * eye_height
	_query.to = to + Vector3.UP * eye_height
	_query.collision_mask = wall_mask
	return _world.direct_space_state.intersect_ray(_query)


func _is_clear_to(node: Node) -> bool:
	return _hit(body.global_position, node.global_position).is_empty()


func _ignore(bodies: Array[RID]) -> void:
	_query.exclude = bodies


func _regions() -> Array[RID]:
	var is_ready := NavigationServer3D.map_get_iteration_id(_world.navigation_map) > 0
	return NavigationServer3D.map_get_regions(_world.navigation_map) if is_ready else super()


func _path(from: Vector2, to: Vector2) -> PackedVector2Array:
	var end := _lifted(to)
	var path := NavigationServer3D.map_get_path(_world.navigation_map, _start(from), end, true, navigation_layers)
	if path.is_empty() or _flat(path[-1]).distance_to(to) > OFF_THE_MESH * radius:
		return []
	_last_path = path
	return PackedVector2Array(Array(path).map(_flat))


func _closest_ground(place: Vector2) -> Vector2:
	if not _has_mesh():
		return place
	return _flat(NavigationServer3D.map_get_closest_point(_world.navigation_map, _lifted(place, 0)))


func _mesh_bounds() -> Rect2:
	var regions := _regions().map(NavigationServer3D.region_get_bounds)
	var box: AABB = regions.reduce(func(all, each): return all.merge(each)) if regions else AABB()
	return Rect2(_flat(box.position), _flat(box.size))


func _act(delta: float) -> void:
	if moves_body and body is CharacterBody3D:
		var along := _flat(body.velocity).move_toward(_move, game.acceleration / _scale * delta)
		body.velocity = Vector3(along.x, body.velocity.y, along.y) + body.get_gravity() * delta
		body.move_and_slide()


func _show() -> void:
	if shows_senses and not _drawing:
		var paint := StandardMaterial3D.new()
		paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		paint.vertex_color_use_as_albedo = true
		_drawing = MeshInstance3D.new()
		_drawing.mesh = ImmediateMesh.new()
		_drawing.material_override = paint
		_label = Label3D.new()
		_label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
		_label.pixel_size = radius / 30
		add_child(_drawing)
		_drawing.add_child(_label)
	if not _drawing:
		return
	_drawing.visible = shows_senses
	_label.text = rule
	_label.position = body.global_position + Vector3.UP * (eye_height + 3 * radius)
	var mesh: ImmediateMesh = _drawing.mesh
	mesh.clear_surfaces()
	if _lines:
		mesh.surface_begin(Mesh.PRIMITIVE_LINES)
		for line in _lines:
			mesh.surface_set_color(line[2])
			mesh.surface_add_vertex(_start(line[0]) + Vector3.UP * eye_height)
			mesh.surface_add_vertex(_lifted(line[1], 0.25) + Vector3.UP * eye_height)
		mesh.surface_end()
