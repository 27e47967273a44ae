extends "res://trials.gd"
## The example's trials, which also give the mean time of a companion's decisions.

var began := 0
var microseconds := 0
var decisions := 0


class Stopwatch extends Node:
	signal started

	func _physics_process(_delta: float) -> void:
		started.emit()


func _companion(place: int) -> Hero:
	var companion: Companion = super(place)
	var watch := Stopwatch.new()
	companion.add_child(watch)
	companion.move_child(watch, companion.mind.get_index()) # so that it runs just before
	watch.started.connect(func(): began = Time.get_ticks_usec())
	companion.mind.decided.connect(_note_decision)
	return companion


func _note_decision() -> void:
	microseconds += Time.get_ticks_usec() - began
	decisions += 1


func waves(game: Game, level: int) -> Dictionary:
	await super(game, level)
	return {"microseconds": float(microseconds) / decisions}
