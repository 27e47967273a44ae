extends SceneTree
## Plays without a screen, and prints a line of JSON for each game:
##
##     godot --headless --fixed-fps 30 --script trials.gd -- TRIAL BOT FIRST_SEED GAMES [KEY=NUMBER ...]
##
## TRIAL is `waves`; `reach` or `reach_in_pairs`, in which a door shuts on the way to the player; or `maps`,
## which saves each level in the folder maps. BOT is an exported one, `tree` or `nobody`.

const MOST_SECONDS := 300.0
const REACH_SECONDS := 40.0

var words := OS.get_cmdline_user_args()


func _initialize() -> void:
	for level in range(int(words[2]), int(words[2]) + int(words[3])):
		var count := 0 if words[1] == "nobody" else 2 if words[0] == "reach_in_pairs" else 1
		var player := SimulatedPlayer.new() if words[0] == "waves" else Hero.new()
		var game := Game.new(level, player, range(count).map(_companion))
		game.has_waves = words[0] == "waves"
		root.add_child(game)
		var result: Dictionary = await call(words[0].trim_suffix("_in_pairs"), game, level)
		print(JSON.stringify(result.merged({"seed": level, "seconds": snappedf(game.time, 0.1)})))
		game.queue_free()
		await process_frame
		await physics_frame
	quit()


func _companion(_place: int) -> Hero:
	var companion = BehaviourTree.new() if words[1] == "tree" else Companion.new(words[1])
	for word in words.slice(4):
		(companion if words[1] == "tree" else companion.mind).numbers[word.get_slice("=", 0)] = float(word.get_slice("=", 1))
	return companion


func waves(game: Game, _level: int) -> Dictionary:
	while not game.over and game.time < MOST_SECONDS:
		await physics_frame
	return {"cleared": float(game.cleared) / Game.WAVES.size(), "player_downs": game.player.downs}


func reach(game: Game, _level: int) -> Dictionary:
	while game.player.position.distance_to(game.companions[0].position) < 1000:
		game.player.position = game.level.any_spot(game.luck)
	var has_arrived := func(hero): return hero.position.distance_to(game.player.position) < 250 and game.level.is_clear(hero.position, game.player.position)
	while game.time < REACH_SECONDS and not game.companions.all(has_arrived):
		await physics_frame
		for door in game.level.doors if not game.level.shut else []:
			var is_coming: bool = game.companions.any(func(hero): return door.has_point(hero.position + hero.velocity * 0.3))
			if is_coming and not game.team().any(func(hero): return door.grow(hero.radius).has_point(hero.position)):
				game.level.shut_door(door)
	return {"reached": game.companions.all(has_arrived), "door_shut": game.level.shut.has_area()}


func maps(game: Game, level: int) -> Dictionary:
	while game.time < 0.2:
		await physics_frame
	DirAccess.make_dir_absolute("res://maps")
	return {"error": game.companions[0].mind.save_map("res://maps/cellars-%d.toml" % level)}
