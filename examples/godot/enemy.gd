class_name Enemy
extends Actor
## It hunts the closest hero that stands. game.toml has the same numbers.

const UNITS := {
	"runner": {"health": 25, "speed": 255, "radius": 12, "damage": 10, "interval": 0.7, "colour": Color.TOMATO},
	"ogre": {"health": 260, "speed": 190, "radius": 22, "damage": 35, "interval": 1.2, "colour": Color.DARK_RED},
	"spitter": {"health": 35, "speed": 150, "radius": 14, "damage": 18, "interval": 1.6, "colour": Color.ORCHID},
}
const ARM := 18.0 # its reach, between two bodies
const SPITTING_RANGE := 380.0

var unit: String


func _init(kind: String) -> void:
	unit = kind
	max_health = UNITS[kind].health
	health = max_health
	speed = UNITS[kind].speed
	radius = UNITS[kind].radius
	colour = UNITS[kind].colour
	add_to_group("enemies")


func think(_delta: float) -> void:
	var prey: Hero = closest(game.standing())
	if not prey:
		return
	var distance := position.distance_to(prey.position)
	var reach := SPITTING_RANGE if unit == "spitter" else radius + prey.radius + ARM
	var within := distance < reach and game.level.is_clear(position, prey.position)
	wanted = Vector2.ZERO if within and unit == "spitter" else way_to(prey.position)
	facing = position.direction_to(prey.position) if within else wanted.normalized()
	if within and cooldown <= 0:
		cooldown = UNITS[unit].interval
		if unit == "spitter":
			game.add_child(Spit.new(self))
		else:
			prey.hurt(UNITS[unit].damage, self)


func hurt(damage: float, attacker: Actor) -> void:
	super(damage, attacker)
	if not health:
		collision_layer = 0
		queue_free()


class Spit:
	extends Node2D

	var shooter: Enemy
	var game: Game
	var velocity: Vector2

	func _init(from: Enemy) -> void:
		shooter = from
		game = from.game
		position = from.position
		velocity = from.facing * 500
		add_to_group("shots")

	func _physics_process(delta: float) -> void:
		var next := position + velocity * delta
		if not game.level.is_clear(position, next):
			return queue_free()
		position = next
		for hero: Hero in game.standing():
			if position.distance_to(hero.position) < hero.radius:
				hero.hurt(UNITS.spitter.damage, shooter if is_instance_valid(shooter) else null)
				return queue_free()

	func _draw() -> void:
		draw_circle(Vector2.ZERO, 5, Color.GREEN_YELLOW)
