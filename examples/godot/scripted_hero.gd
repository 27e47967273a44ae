class_name ScriptedHero
extends Hero
## The senses and the moves that the simulated player and the behaviour tree share.
##
## Each move returns whether it could act. It turns as fast as a companion does, and decides as often.

const DECISION_SECONDS := 0.1
const TURN_RATE := deg_to_rad(313)
const HEARING := 640.0

var seen := [] # the enemies that it sees or hears
var target: Enemy
var _due := 0.0


func think(delta: float) -> void:
	if game.time >= _due - 1e-6:
		_due = game.time + DECISION_SECONDS
		seen = game.enemies().filter(_perceives)
		decide()
	var aim := position.direction_to(target.position) if is_instance_valid(target) else wanted
	if aim:
		facing = facing.rotated(clampf(facing.angle_to(aim), -TURN_RATE * delta, TURN_RATE * delta))
	if is_instance_valid(target) and absf(facing.angle_to(aim)) < deg_to_rad(15):
		fire(target)


func decide() -> void:
	pass


func _perceives(enemy: Enemy) -> bool:
	var offset := enemy.position - position
	return (offset.length() < HEARING or facing.dot(offset) > 0) and game.level.is_clear(position, enemy.position)


func enemies_within(distance: float, place := position) -> int:
	return seen.filter(func(enemy): return enemy.position.distance_to(place) < distance).size()


func go(place: Vector2, within: float) -> bool:
	var there := position.distance_to(place) < within and game.level.is_clear(position, place)
	wanted = Vector2.ZERO if there else way_to(place)
	return true


func revive(most_enemies: int) -> bool:
	var downed: Hero = closest(game.team().filter(func(hero): return not hero.health and hero.bleeds_out_in > 0))
	if not downed or (enemies_within(250, downed.position) > most_enemies and downed.revived < 0.5):
		return false
	return go(downed.position, 0.6 * REVIVE_REACH)


## Of twelve ways, it takes the one that is farthest from them, and does not lead into a corner.
func kite(distance: float) -> bool:
	if not enemies_within(distance):
		return false
	var least := INF
	var best := Vector2.ZERO
	for turn in 12:
		var way := Vector2.from_angle(turn * TAU / 12)
		var room := game.level.room_along(position, position + way * 300)
		var ahead := position + way * minf(room * 300 - radius, 100)
		var cost := (1 - room) * (1 - room) - 0.1 * way.dot(wanted.normalized())
		for enemy: Enemy in seen:
			cost += pow(maxf(1 - enemy.position.distance_to(ahead) / (1.5 * distance), 0), 2) * 2
		if cost < least:
			least = cost
			best = way
	wanted = best * speed
	return true


func heal(within: float) -> bool:
	var medkit := closest(game.medkits.filter(func(each): return each.visible))
	return medkit and position.distance_to(medkit.position) < within and go(medkit.position, 10)
