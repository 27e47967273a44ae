class_name Hero
extends Actor
## The player or a companion. game.toml has the same numbers.

const WEAPONS := {
	"carbine": {"damage": 9, "pellets": 1, "interval": 0.15, "spread": 0.05},
	"scattergun": {"damage": 9, "pellets": 7, "interval": 0.7, "spread": 0.2},
}
const REVIVE_REACH := 70.0
const REVIVE_SECONDS := 2.0
const REVIVE_HEALTH := 50.0
const BLEED_OUT := 25.0

var weapon := "carbine"
var bleeds_out_in := 0.0
var revived := 0.0
var downs := 0
var firing: bool:
	get:
		return game.time - _fired_at < 0.5

var _fired_at := -1.0
var _tracers := []


func _physics_process(delta: float) -> void:
	super(delta)
	collision_layer = Level.BODIES if health else 0
	if health or bleeds_out_in <= 0:
		return
	var helper := closest(game.standing())
	if helper and position.distance_to(helper.position) < REVIVE_REACH and game.level.is_clear(position, helper.position):
		revived += delta / REVIVE_SECONDS
		health = REVIVE_HEALTH if revived >= 1 else 0.0
	else:
		revived = 0
		bleeds_out_in -= delta


func hurt(damage: float, attacker: Actor) -> void:
	if health:
		super(damage, attacker)
		if not health:
			downs += 1
			bleeds_out_in = BLEED_OUT
			revived = 0
			velocity = Vector2.ZERO


## At a target, or else straight ahead.
func fire(target: Node2D) -> void:
	if cooldown > 0:
		return
	var gun: Dictionary = WEAPONS[weapon]
	var aim := position.direction_to(target.position) if target else facing
	cooldown += gun.interval
	_fired_at = game.time
	_tracers.clear()
	for pellet in gun.pellets:
		var end := position + aim.rotated(game.luck.randf_range(-gun.spread, gun.spread)) * 3000
		var ray := PhysicsRayQueryParameters2D.create(position, end, Level.WALLS | Level.BODIES, [get_rid()])
		var hit := get_world_2d().direct_space_state.intersect_ray(ray)
		_tracers.append(hit.get("position", end))
		if hit.get("collider") is Enemy:
			hit.collider.hurt(gun.damage, self)


func _draw() -> void:
	for end in _tracers if game.time - _fired_at < 0.07 else []:
		draw_line(facing * radius, end - position, Color.KHAKI, 1.5)
	if not health and bleeds_out_in > 0:
		draw_arc(Vector2.ZERO, REVIVE_REACH, 0, TAU, 40, Color(1, 1, 1, 0.3), 2)
		draw_arc(Vector2.ZERO, REVIVE_REACH, 0, TAU * revived, 40, Color.LIME_GREEN, 4)
	super()
