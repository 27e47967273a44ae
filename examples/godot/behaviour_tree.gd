class_name BehaviourTree
extends ScriptedHero
## A hand-written companion, to measure the others against. Its numbers did best of a few that were tried on levels from 1000.

var numbers := {"scatter_within": 200.0, "kite_within": 120.0, "revive_among": 1.0, "heal_below": 60.0, "follow_within": 300.0}
var tree := Selector.new([
	Sequence.new([func(): return revive(int(numbers.revive_among))]),
	Sequence.new([func(): return kite(numbers.kite_within)]),
	Sequence.new([func(): return health < numbers.heal_below, func(): return heal(800)]),
	Sequence.new([func(): return seen.is_empty() and health < minf(game.player.health, 80), func(): return heal(300)]),
	Sequence.new([func(): return game.player.health > 0, func(): return go(game.player.position, numbers.follow_within)]),
	Sequence.new([func(): return go(position, 1)]),
])


func decide() -> void:
	target = closest(seen)
	if target:
		weapon = "scattergun" if position.distance_to(target.position) < numbers.scatter_within else "carbine"
	tree.tick()


class Selector:
	var children: Array

	func _init(its_children: Array) -> void:
		children = its_children

	func tick() -> bool:
		return children.any(func(child): return child.tick())


class Sequence:
	var leaves: Array

	func _init(its_leaves: Array) -> void:
		leaves = its_leaves

	func tick() -> bool:
		return leaves.all(func(leaf): return leaf.call())
