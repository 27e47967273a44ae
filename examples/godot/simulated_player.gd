class_name SimulatedPlayer
extends ScriptedHero
## It roams, fights what is closest with its carbine, backs off late, and revives when it is fairly quiet.

var _stop := Vector2.ZERO


func decide() -> void:
	target = closest(seen)
	if revive(1) or kite(100) or (health < 40 and heal(640)):
		return
	if target:
		wanted = position.direction_to(target.position).orthogonal() * speed * signf(sin(game.time * 3))
		return
	if not _stop or position.distance_to(_stop) < 40:
		_stop = game.level.any_spot(game.luck)
	go(_stop, 20)
