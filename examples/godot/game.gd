class_name Game
extends Node2D
## One game: a level, a team, and waves of enemies. game.toml has the same numbers.

const WAVES := [
	{"runner": 8},
	{"runner": 12, "spitter": 2, "ogre": 1},
	{"runner": 16, "spitter": 3, "ogre": 1},
	{"runner": 22, "spitter": 4, "ogre": 2},
]
const PAUSE := 3.0
const EVERY := 0.3
const DOOR_SECONDS := 6.0
const MEDKITS := 5

var luck := RandomNumberGenerator.new()
var level: Level
var player: Hero
var companions: Array
var medkits: Array[Medkit] = []
var waiting: Array[String] = []
var time := 0.0
var cleared := 0
var over := false
var has_waves := true

var _enemy_due := 0.0
var _door_due := DOOR_SECONDS
var _entrance := Vector2.ZERO
var _under_way := false


func _init(level_seed: int, its_player: Hero, its_companions: Array) -> void:
	luck.seed = level_seed
	level = Level.new(luck)
	add_child(level)
	player = its_player
	companions = its_companions
	for place in MEDKITS:
		medkits.append(Medkit.new(self, level.any_spot(luck) + Vector2(0, 8 * place)))
		add_child(medkits[-1])
	var start := level.any_spot(luck)
	for hero: Hero in team():
		hero.game = self
		hero.position = start + Vector2(-20, -20) + Vector2(40, 0) * (team().find(hero) % 2) + Vector2(0, 40) * (team().find(hero) >> 1)
		hero.colour = Color.DEEP_SKY_BLUE if hero == player else Color.AQUAMARINE
		hero.add_to_group("team")
		add_child(hero)


func team() -> Array:
	return [player] + companions


func standing() -> Array:
	return team().filter(func(hero): return hero.health > 0)


func enemies() -> Array[Node]:
	return get_tree().get_nodes_in_group("enemies")


func enemies_left() -> int:
	return waiting.size() + enemies().size()


func _physics_process(delta: float) -> void:
	time += delta
	if over or not has_waves:
		return
	if _under_way and not enemies_left():
		_clear_wave()
	over = cleared == WAVES.size() or standing().is_empty()
	if not (_under_way or over):
		_begin_wave()
	if waiting and time >= _enemy_due and not over:
		_send_enemy()
	if time >= _door_due:
		var door := level.doors[luck.randi() % level.doors.size()]
		if not (team() + enemies()).any(func(body): return door.grow(30).has_point(body.position)):
			level.shut_door(door)
			_door_due = time + DOOR_SECONDS


func _begin_wave() -> void:
	_under_way = true
	_enemy_due = time + PAUSE
	for unit in WAVES[cleared]:
		for copy in WAVES[cleared][unit]:
			waiting.append(unit)


func _clear_wave() -> void:
	_under_way = false
	cleared += 1
	for hero: Hero in team():
		if not hero.health and hero.bleeds_out_in <= 0 and standing():
			hero.position = standing()[0].position + Vector2.ONE
			hero.health = hero.max_health


func _send_enemy() -> void:
	_entrance = _entrance if luck.randf() < 0.75 else Vector2.ZERO
	for attempt in 30:
		if not (_entrance and _is_hidden(_entrance)):
			_entrance = level.any_spot(luck)
	var enemy := Enemy.new(waiting.pop_at(luck.randi() % waiting.size()))
	enemy.game = self
	enemy.position = _entrance + Vector2(luck.randf_range(-20, 20), luck.randf_range(-20, 20))
	add_child(enemy)
	_enemy_due += EVERY


func _is_hidden(place: Vector2) -> bool:
	var least: float = team().map(func(hero): return hero.position.distance_to(place)).min()
	return 450 < least and least < 1400 and not team().any(func(hero): return level.is_clear(hero.position, place))


class Medkit:
	extends Node2D

	var kind := "medkit"
	var game: Game
	var back_at := 0.0

	func _init(its_game: Game, place: Vector2) -> void:
		game = its_game
		position = place
		add_to_group("items")

	func _physics_process(_delta: float) -> void:
		visible = game.time >= back_at
		for hero: Hero in game.standing() if visible else []:
			if visible and hero.health < hero.max_health and hero.position.distance_to(position) < 32:
				hero.health = minf(hero.health + 35, hero.max_health)
				back_at = game.time + 25
				visible = false

	func _draw() -> void:
		draw_rect(Rect2(-10, -3, 20, 6), Color.LIME_GREEN)
		draw_rect(Rect2(-3, -10, 6, 20), Color.LIME_GREEN)
