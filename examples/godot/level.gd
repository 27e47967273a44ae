class_name Level
extends Node2D
## Rooms in a grid, made from a seed. One door at a time is shut, and there is always a way round it.

const WALLS := 1 # collision layers
const BODIES := 2
const TILE := 64
const ROOMS := Vector2i(4, 3)
const ROOM := Vector2i(8, 8) # tiles, with the wall at its top and left
const CLEARANCE := 18.0

var doors: Array[Rect2] = []
var shut := Rect2()

var _walls: Array[Rect2] = []
var _region := NavigationRegion2D.new()
var _door: StaticBody2D
var _query := PhysicsRayQueryParameters2D.new()


func _init(luck: RandomNumberGenerator) -> void:
	for y in ROOMS.y + 1:
		for x in ROOMS.x + 1:
			var corner := Vector2i(x, y) * ROOM
			var is_rim := y == 0 or y == ROOMS.y - 1
			if x < ROOMS.x:
				_add_side(luck, corner, Vector2i.RIGHT, 0 < y and y < ROOMS.y)
			if y < ROOMS.y:
				_add_side(luck, corner, Vector2i.DOWN, 0 < x and x < ROOMS.x and (is_rim or luck.randf() < 0.6))
			if x < ROOMS.x and y < ROOMS.y and luck.randf() < 0.7:
				var pillar := Vector2i(luck.randi_range(3, 5), luck.randi_range(3, 5))
				_walls.append(_tiles(corner + pillar, Vector2i(luck.randi_range(1, 6 - pillar.x), luck.randi_range(1, 6 - pillar.y))))
	_walls.append(_tiles(ROOMS * ROOM, Vector2i.ONE))
	for wall in _walls:
		_add_solid(wall)
	_query.collision_mask = WALLS
	add_child(_region)
	_bake()


## A place in a room that no pillar can be on.
func spot(room: Vector2i, luck: RandomNumberGenerator) -> Vector2:
	return (Vector2(room * ROOM) + Vector2(2 + 5 * (luck.randi() % 2), 2 + 5 * (luck.randi() % 2))) * TILE


func any_spot(luck: RandomNumberGenerator) -> Vector2:
	return spot(Vector2i(luck.randi() % ROOMS.x, luck.randi() % ROOMS.y), luck)


func is_clear(from: Vector2, to: Vector2) -> bool:
	return room_along(from, to) == 1


## The share of the way that has no wall.
func room_along(from: Vector2, to: Vector2) -> float:
	_query.from = from
	_query.to = to
	var hit := get_world_2d().direct_space_state.intersect_ray(_query)
	return from.distance_to(hit.position) / from.distance_to(to) if hit else 1.0


## The last one opens.
func shut_door(door: Rect2) -> void:
	if _door:
		_door.queue_free()
	shut = door
	_door = _add_solid(door)
	_bake()
	queue_redraw()


func _add_side(luck: RandomNumberGenerator, corner: Vector2i, along: Vector2i, has_door: bool) -> void:
	var across := Vector2i.ONE - along
	var gap := luck.randi_range(2, 5) if has_door else ROOM.x
	_walls.append(_tiles(corner, along * gap + across))
	if has_door:
		doors.append(_tiles(corner + along * gap, along * 2 + across))
		_walls.append(_tiles(corner + along * (gap + 2), along * (ROOM.x - gap - 2) + across))


func _tiles(first: Vector2i, size: Vector2i) -> Rect2:
	return Rect2(first * TILE, size * TILE)


func _add_solid(box: Rect2) -> StaticBody2D:
	var solid := StaticBody2D.new()
	var shape := CollisionShape2D.new()
	shape.shape = RectangleShape2D.new()
	shape.shape.size = box.size
	solid.position = box.get_center()
	solid.add_child(shape)
	add_child(solid)
	return solid


func _bake() -> void:
	var geometry := NavigationMeshSourceGeometryData2D.new()
	geometry.add_traversable_outline(_outline(_tiles(Vector2i.ZERO, ROOMS * ROOM)))
	for wall in _walls + ([shut] if shut else []):
		geometry.add_obstruction_outline(_outline(wall))
	var mesh := NavigationPolygon.new()
	mesh.agent_radius = CLEARANCE
	NavigationServer2D.bake_from_source_geometry_data(mesh, geometry)
	_region.navigation_polygon = mesh


func _outline(box: Rect2) -> PackedVector2Array:
	return [box.position, Vector2(box.end.x, box.position.y), box.end, Vector2(box.position.x, box.end.y)]


func _draw() -> void:
	draw_rect(_tiles(Vector2i.ZERO, ROOMS * ROOM), Color(0.14, 0.16, 0.2))
	for wall in _walls:
		draw_rect(wall, Color(0.36, 0.4, 0.48))
	for door in doors:
		draw_rect(door, Color.GOLDENROD if door == shut else Color(0.2, 0.2, 0.18))
