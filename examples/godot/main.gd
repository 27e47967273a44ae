extends Node
## The game for a person. After `--`, `--bot=NAME` chooses the companion, and `--watch` a simulated player.

const HELP := "WASD moves, the mouse aims and fires, Q changes weapon. F: follow me, H: hold here, G: as you like. Tab: its senses. R: a new level."

var game: Game
var options := {"--bot": "", "--seed": str(randi() % 10000)}
var status := Label.new()


func _ready() -> void:
	for word in OS.get_cmdline_user_args():
		options[word.get_slice("=", 0)] = word.get_slice("=", 1)
	var layer := CanvasLayer.new()
	layer.add_child(status)
	add_child(layer)
	status.position = Vector2(8, 2)
	_start(int(options["--seed"]))


func _start(level: int) -> void:
	if game:
		game.free()
	var player: Hero = SimulatedPlayer.new() if "--watch" in options else Person.new()
	game = Game.new(level, player, [Companion.new(options["--bot"])])
	game.companions[0].mind.shows_senses = "--senses" in options
	add_child(game)
	var camera := Camera2D.new()
	camera.process_callback = Camera2D.CAMERA2D_PROCESS_PHYSICS
	player.add_child(camera)


func _process(_delta: float) -> void:
	var state := "Wave %d of %d, %d left" % [game.cleared + 1, Game.WAVES.size(), game.enemies_left()]
	if game.over:
		state = "You won!" if game.cleared == Game.WAVES.size() else "You were overrun."
	status.text = "%s    Your %s\n%s" % [state, game.player.weapon, "" if "--watch" in options else HELP]


func _unhandled_key_input(event: InputEvent) -> void:
	var mind: NeuroevoCompanion2D = game.companions[0].mind
	if event.is_pressed() and not event.is_echo():
		match event.physical_keycode:
			KEY_F: mind.order("follow")
			KEY_H: mind.order("hold")
			KEY_G: mind.order("free")
			KEY_TAB: mind.shows_senses = not mind.shows_senses
			KEY_Q: game.player.weapon = "scattergun" if game.player.weapon == "carbine" else "carbine"
			KEY_R: _start(randi())
