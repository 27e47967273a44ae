class_name NeuroevoCompanion2D
extends NeuroevoCompanion
## Plays its parent, a Node2D, by the scene's own physics and navigation.

@export_flags_2d_physics var wall_mask := 1
@export_flags_2d_navigation var navigation_layers := 1

var velocity: Vector2: ## That it wants.
	get:
		return _move
var facing: Vector2:
	get:
		return _facing
var goal: Vector2: ## Where it is heading, if it `has_goal`.
	get:
		return _goal

var _query := PhysicsRayQueryParameters2D.new()
var _canvas: Node2D
@onready var _world: World2D = get_parent().get_world_2d()


func _flat(thing: Variant) -> Vector2:
	return thing.global_position if thing is Node2D else thing if thing is Vector2 else Vector2.ZERO


func _width_of_body() -> float:
	for child in body.get_children():
		if child is CollisionShape2D and child.shape:
			return child.shape.get_rect().size.x * absf(child.global_scale.x)
	return 0.0


func _heading(node: Node) -> Vector2:
	return Vector2.from_angle(node.global_rotation)


func _ray(from: Vector2, to: Vector2) -> float:
	_query.from = from
	_query.to = to
	_query.collision_mask = wall_mask
	var hit := _world.direct_space_state.intersect_ray(_query)
	return from.distance_to(hit.position) / from.distance_to(to) if hit else 1.0


func _is_clear_to(node: Node) -> bool:
	return _ray(body.global_position, node.global_position) == 1


func _ignore(bodies: Array[RID]) -> void:
	_query.exclude = bodies


func _regions() -> Array[RID]:
	var is_ready := NavigationServer2D.map_get_iteration_id(_world.navigation_map) > 0
	return NavigationServer2D.map_get_regions(_world.navigation_map) if is_ready else super()


func _path(from: Vector2, to: Vector2) -> PackedVector2Array:
	var path := NavigationServer2D.map_get_path(_world.navigation_map, from, to, true, navigation_layers)
	return path if path and path[-1].distance_to(to) <= OFF_THE_MESH * radius else PackedVector2Array()


func _closest_ground(place: Vector2) -> Vector2:
	return NavigationServer2D.map_get_closest_point(_world.navigation_map, place) if _has_mesh() else place


func _mesh_bounds() -> Rect2:
	var regions := _regions().map(NavigationServer2D.region_get_bounds)
	return regions.reduce(func(all, each): return all.merge(each)) if regions else Rect2()


func _act(delta: float) -> void:
	if moves_body and body is CharacterBody2D:
		body.velocity = body.velocity.move_toward(_move, game.acceleration / _scale * delta)
		body.move_and_slide()


func _show() -> void:
	if shows_senses and not _canvas:
		_canvas = Node2D.new()
		_canvas.z_index = 100
		_canvas.draw.connect(_draw_senses)
		add_child(_canvas)
	if _canvas:
		_canvas.visible = shows_senses
		_canvas.queue_redraw()


func _draw_senses() -> void:
	for line in _lines:
		_canvas.draw_line(line[0], line[1], line[2], radius / 8)
	var above: Vector2 = body.global_position - Vector2(5, 2) * radius
	_canvas.draw_string(ThemeDB.fallback_font, above, rule, HORIZONTAL_ALIGNMENT_CENTER, 10 * radius, maxi(int(1.2 * radius), 8))
