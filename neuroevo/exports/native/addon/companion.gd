class_name NeuroevoCompanion
extends Node
## The mind of its parent, which is a body. Add a NeuroevoCompanion2D or a NeuroevoCompanion3D, not this.
##
## It finds the others by their groups, and reads whichever of these properties a node has.
## Any body: health, velocity, facing, last_attacker. An enemy: unit.
## A teammate: bleeds_out_in, revived, armour. Its own: max_health, weapon, ammo, magazine, cooldown, reloading.
## An item: kind, visible. A shot: velocity, shooter.

signal decided ## The properties below are fresh.
signal rule_changed(rule: String)

const Layout := preload("layout.gd")
const Roster := preload("roster.gd")
const MapWriter := preload("map_writer.gd")
const BRAIN := "NeuroevoBrain_"
const ORDERS := ["follow", "hold", "go", "hunt", "free"]
const AIM_CONE := deg_to_rad(15)
const OFF_THE_MESH := 2.5 ## Radii. A route that ends farther from its goal does not lead there.

@export var bot := "" ## A folder's name under bots. With only one, leave this empty.
@export var player: Node ## Whom it accompanies. By default, the first of its team that is no companion.
@export var body_radius := 0.0 ## In your world, if that has another scale than the bot's game.
@export var moves_body := true ## If that is a CharacterBody. Otherwise, use `velocity` yourself.
@export var shows_senses := false
@export var numbers: Dictionary[String, float] = {} ## In place of those under the bot's `let`.
@export var random_seed := 0
@export_group("Groups")
@export var team_group := &"team"
@export var enemy_group := &"enemies"
@export var item_group := &"items"
@export var shot_group := &"shots" ## The enemies' projectiles.

var wave := 1 ## Set these two if your game has waves.
var enemies_waiting := 0

var target: Node: ## The enemy that it faces, or null.
	get:
		return _target if is_instance_valid(_target) else null
var firing: bool: ## It wants to, and faces its target.
	get:
		return _aimed and _command[Layout.Command.FIRE] > 0 and (target or not _command[Layout.Command.TARGET])
var striking := false
var jumping := false
var reloading := false
var weapon := "" ## That it wants to hold.
var firepower := 1.0
var rule := "" ## The name of the one that gave its move.
var attack_rule := ""
var has_goal := false

var game: Dictionary ## The figures of the game that the bot was exported for.
var body: Node
var radius: float ## In your world.

var _brain: RefCounted
var _roster: Roster
var _scale := 1.0 # the game's units to one of the world's
var _time := 0.0
var _due := 0.0
var _was_alive := false
var _command := PackedFloat64Array()
var _target: Node
var _aimed := false
var _move := Vector2.ZERO # these are seen from above
var _facing := Vector2.RIGHT
var _goal := Vector2.ZERO
var _lines := [] # to draw: each is from, to and a colour
var _checked := false
var _complaints := {}


func _ready() -> void:
	body = get_parent()
	var exported := Array(ClassDB.get_class_list()).filter(func(each): return each.begins_with(BRAIN))
	var wanted: String = exported[0] if exported.size() == 1 and not bot else BRAIN + bot
	if wanted not in exported:
		var names := ", ".join(exported).replace(BRAIN, "")
		var problem := "Set `bot` to one of: " + names if names else "No bot was exported for this platform"
		return _give_up(problem + ". After an export, open the project in the editor, or import it again.")
	_brain = ClassDB.instantiate(wanted)
	game = JSON.parse_string(_brain.describe())
	if game.version != Layout.VERSION:
		return _give_up("This bot is from version %s. Export it again." % game.version)
	radius = body_radius if body_radius else game.radius
	_scale = game.radius / radius
	var width := _width_of_body()
	if width and not body_radius and maxf(width / radius, radius / width) > 6:
		return _give_up("Its body is %.2f wide, and that of the bot's game %.2f. Set `body_radius`." % [width, 2 * radius])
	_command.resize(Layout.Command.SIZE)
	body.add_to_group(team_group)
	body.set_meta(Roster.MIND, self)
	weapon = game.loadout[0]
	_roster = Roster.new(self, _brain, _scale)
	for key in numbers:
		set_number(key, numbers[key])


func _physics_process(delta: float) -> void:
	_time += delta
	if _time >= _due - 1e-6:
		_due = maxf(_due + game.decision_seconds, _time)
		_decide()
	_turn(delta)
	_act(delta)


## Change one of the numbers under the bot's `let`, as for a level of difficulty.
func set_number(key: String, value: float) -> void:
	check(_brain.set_number(key, value), key)


## An order from its player: "follow", "hold", "go", "hunt" or "free". `where` is a place, or the enemy to hunt.
func order(what: String, where: Variant = null) -> void:
	if what not in ORDERS or (what == "go" and where == null) or (what == "hunt" and where is not Node):
		return complain('An order is "follow", "hold", "free", "go" with a place or "hunt" with an enemy. (%s)' % what)
	_roster.update(_time)
	var place := _flat(where) if where != null else _flat(_roster.player if _roster.player else body)
	if what == "go" and _has_mesh() and _closest_ground(place).distance_to(place) > OFF_THE_MESH * radius:
		return complain("It was told to go to a place that is off the navigation mesh.")
	_roster.tell(_time, _roster.player, Layout.Say.get(what.to_upper(), 0), where if where is Node else null, place)


## Save the level as a map to evolve on. All that is off the navigation mesh becomes wall.
func save_map(path: String) -> Error:
	return MapWriter.save(self, path)


func check(status: int, about := "") -> bool:
	if status:
		complain(Layout.STATUS_TEXTS[status] + (" (%s)" % about if about else ""))
	return not status


## Once for each text.
func complain(text: String) -> void:
	if text not in _complaints:
		_complaints[text] = true
		push_error("%s: %s" % [get_path(), text])


func _give_up(text: String) -> void:
	complain(text)
	set_physics_process(false)


func _decide() -> void:
	_lines.clear()
	_roster.update(_time)
	if _time > 2 and not _checked:
		_check_scene()
	var alive := _roster.health_of(body) > 0
	if alive and not _was_alive:
		check(_brain.reset(_time))
	_was_alive = alive
	if not (alive and _roster.decide(_time, _command)):
		_command.fill(0)
	var before := rule
	rule = game.rules[int(_command[Layout.Command.RULE])]
	attack_rule = game.rules[int(_command[Layout.Command.ATTACK_RULE])]
	_target = _roster.node_numbered(int(_command[Layout.Command.TARGET]))
	striking = _command[Layout.Command.MELEE] > 0
	jumping = _command[Layout.Command.JUMP] > 0
	reloading = _command[Layout.Command.RELOAD] > 0
	weapon = game.weapons[int(_command[Layout.Command.WEAPON])] if alive else weapon
	firepower = _command[Layout.Command.FIREPOWER]
	has_goal = _command[Layout.Command.HAS_GOAL] > 0
	_goal = _pair(Layout.Command.GOAL_X) / _scale
	_move = _kept_from_ledges(_pair(Layout.Command.MOVE_X)) * game.run_speed / _scale
	if shows_senses:
		_note_intent()
	_show()
	if rule != before:
		rule_changed.emit(rule)
	decided.emit()


# Late, as a level and its mesh take a few frames to be made.
func _check_scene() -> void:
	_checked = true
	if _has_mesh() and not _mesh_bounds().has_area():
		complain("The scene's navigation mesh is empty. Bake it.")
	if not _roster.player:
		push_warning("%s: It has no player. Put one in the group %s." % [get_path(), team_group])


func _pair(first: int) -> Vector2:
	return Vector2(_command[first], _command[first + 1])


func _turn(delta: float) -> void:
	var wanted := _flat(target) - _flat(body) if target else _pair(Layout.Command.FACE_X)
	wanted = wanted if wanted else _move
	var angle := _facing.angle_to(wanted) if wanted else 0.0
	var step := clampf(angle, -deg_to_rad(game.turn_rate) * delta, deg_to_rad(game.turn_rate) * delta)
	_facing = _facing.rotated(step).normalized()
	_aimed = not target or absf(angle - step) <= AIM_CONE


# A bot's rays show it walls, but not where the floor ends.
func _kept_from_ledges(move: Vector2) -> Vector2:
	if not move or has_goal:
		return move
	var from := _flat(body)
	var stride: float = radius + game.run_speed * game.run_speed / game.acceleration / _scale
	var ahead := from + move.normalized() * stride
	var ground := _closest_ground(ahead)
	if ground.distance_to(ahead) < radius or _ray(from, ahead + move.normalized() * radius) < 1:
		return move
	return (ground - from).limit_length(stride) / stride * move.length()


func _note_intent() -> void:
	var from := _flat(body)
	if has_goal:
		_lines.append([from, _goal, Color.SPRING_GREEN])
	if target:
		_lines.append([from, _flat(target), Color.RED])
	_lines.append([from, from + _move / 4, Color.WHITE])


# The bot asks these two, in its game's unit.
func _cast(x: float, y: float, dx: float, dy: float, limit: float) -> float:
	var from := Vector2(x, y) / _scale
	var along := Vector2(dx, dy) * (limit / _scale)
	var share := _ray(from, from + along)
	if shows_senses:
		_lines.append([from, from + along * share, Color(0.6, 0.8, 1, 0.2)])
	return limit * share


func _route(x: float, y: float, to_x: float, to_y: float) -> PackedFloat64Array:
	var from := Vector2(x, y) / _scale
	var to := Vector2(to_x, to_y) / _scale
	if not _has_mesh():
		return [from.distance_to(to) * _scale, to_x, to_y]
	var path := _path(from, to)
	if path.is_empty():
		return [-1, 0, 0]
	var distance := 0.0
	var next := Vector2.INF
	var last := from
	for stop in path:
		distance += last.distance_to(stop)
		last = stop
		if next == Vector2.INF and distance > radius / 4:
			next = stop
	next = to if next == Vector2.INF else next
	return [distance * _scale, next.x * _scale, next.y * _scale]


func _has_mesh() -> bool:
	if _regions().is_empty() and _time > 1: # one takes a few frames to be ready
		complain("The scene has no navigation region, so it can only walk straight.")
	return not _regions().is_empty()


# Each kind of node gives the rest, in its world's unit and as seen from above.


## Of a node or a vector.
func _flat(_thing: Variant) -> Vector2:
	return Vector2.ZERO


## By its collision shape. 0 if it has none.
func _width_of_body() -> float:
	return 0.0


## By its rotation.
func _heading(_node: Node) -> Vector2:
	return Vector2.RIGHT


## The share of the way that is clear of walls.
func _ray(_from: Vector2, _to: Vector2) -> float:
	return 1.0


func _is_clear_to(_node: Node) -> bool:
	return true


## Rays are to pass through these.
func _ignore(_bodies: Array[RID]) -> void:
	pass


func _regions() -> Array[RID]:
	return []


## Empty if there is no way.
func _path(_from: Vector2, _to: Vector2) -> PackedVector2Array:
	return []


func _closest_ground(place: Vector2) -> Vector2:
	return place


func _mesh_bounds() -> Rect2:
	return Rect2()


func _act(_delta: float) -> void:
	pass


func _show() -> void:
	pass
