class_name Companion
extends Hero
## All that this game needs for its companion.

var mind := NeuroevoCompanion2D.new()


func _init(bot: String) -> void:
	mind.bot = bot
	mind.moves_body = false # a Hero moves itself
	add_child(mind)


func think(_delta: float) -> void:
	mind.enemies_waiting = game.waiting.size()
	wanted = mind.velocity
	facing = mind.facing
	weapon = mind.weapon
	if mind.firing:
		fire(mind.target)
