class_name Actor
extends CharacterBody2D
## Anybody with a round body and health.

const ACCELERATION := 1400.0

var game: Game
var radius := 16.0
var speed := 240.0
var max_health := 100.0
var health := 100.0
var colour := Color.WHITE
var facing := Vector2.RIGHT
var wanted := Vector2.ZERO
var cooldown := 0.0
var last_attacker: Actor

var _path := PackedVector2Array()
var _path_due := 0.0


func _ready() -> void:
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	shape.shape.radius = radius
	add_child(shape)
	motion_mode = MOTION_MODE_FLOATING
	wall_min_slide_angle = 0
	collision_layer = Level.BODIES
	collision_mask = Level.WALLS | Level.BODIES


func _physics_process(delta: float) -> void:
	cooldown = maxf(cooldown - delta, -delta)
	if health > 0 and not game.over:
		think(delta)
		velocity = velocity.move_toward(wanted.limit_length(speed), ACCELERATION * delta)
		move_and_slide()
	queue_redraw()


func think(_delta: float) -> void:
	pass


func hurt(damage: float, attacker: Actor) -> void:
	health = maxf(health - damage, 0)
	last_attacker = attacker


## The velocity that takes it toward a place, round the walls.
func way_to(place: Vector2) -> Vector2:
	if game.time >= _path_due or (_path and _path[-1].distance_to(place) > 150):
		_path = NavigationServer2D.map_get_path(get_world_2d().navigation_map, position, place, true)
		_path_due = game.time + 0.4
	while _path and position.distance_to(_path[0]) < radius:
		_path.remove_at(0)
	return position.direction_to(_path[0] if _path.size() > 1 else place) * speed


func closest(among: Array) -> Node2D:
	var found: Node2D = null
	for each: Node2D in among:
		if not found or position.distance_squared_to(each.position) < position.distance_squared_to(found.position):
			found = each
	return found


func _draw() -> void:
	draw_circle(Vector2.ZERO, radius, colour if health else colour.darkened(0.6), true, -1, true)
	draw_line(Vector2.ZERO, facing * (radius + 6), colour.darkened(0.5), 4)
	if health < max_health:
		draw_rect(Rect2(-radius, -radius - 8, 2 * radius * health / max_health, 3), Color.LIME_GREEN)
