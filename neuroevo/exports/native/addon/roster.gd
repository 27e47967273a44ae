extends RefCounted
## Tells one bot what has happened in the scene since its last decision, and how all stand now.

const Layout := preload("layout.gd")
const MIND := &"neuroevo_mind" # a companion's body has its node under this name
const NEVER_BACK := 1e8


class Known:
	var node: Node
	var number: int
	var ours: bool
	var health: float
	var down_until := 0.0


class Item:
	var place: Vector2
	var kind: int
	var present := true


static var _numbers := {} # by instance. All bots share them, so that what they tell each other means the same

var player: Node

var _mind: NeuroevoCompanion
var _brain: RefCounted
var _scale: float
var _health_scale := 1.0
var _own: Known
var _known := {} # by instance, as are the items
var _items := {}
var _enemies := 0
var _body := PackedFloat64Array()
var _contacts := PackedFloat64Array()
var _shots := PackedFloat64Array()


func _init(mind: NeuroevoCompanion, brain: RefCounted, scale: float) -> void:
	_mind = mind
	_brain = brain
	_scale = scale
	_health_scale = mind.game.spawn_health / _read(mind.body, &"max_health", mind.game.spawn_health)
	_body.resize(Layout.Body.SIZE)
	_contacts.resize(Layout.Contact.SIZE * Layout.MAX_AGENTS)
	_shots.resize(Layout.Projectile.SIZE * Layout.MAX_PROJECTILES)
	_own = _meet(mind.body, true)
	mind.check(brain.start(_own.number, mind.random_seed, mind))


func health_of(node: Node) -> float:
	return _read(node, &"health", _mind.game.spawn_health / _health_scale) * _health_scale


func node_numbered(number: int) -> Node:
	for known: Known in _known.values() if number else []:
		if known.number == number:
			return known.node
	return null


## The places of all that a bot may want to go to.
func landmarks() -> Array:
	var nodes := _known.values().map(func(known): return known.node) + _items.keys().map(instance_from_id)
	return nodes.filter(func(node): return is_instance_valid(node))


func update(time: float) -> void:
	var tree := _mind.get_tree()
	var team := tree.get_nodes_in_group(_mind.team_group)
	var enemies := tree.get_nodes_in_group(_mind.enemy_group)
	team.erase(_mind.body)
	_enemies = enemies.size()
	_choose_player(team)
	if _enemies + team.size() >= Layout.MAX_AGENTS:
		enemies = _closest(enemies, Layout.MAX_AGENTS - team.size() - 1)
	var changed := _drop_all_but(time, team + enemies)
	for node in team + enemies:
		if node.get_instance_id() not in _known:
			changed = _admit(node, node in team) or changed
	if changed:
		var solid := (team + enemies + [_mind.body]).filter(func(node): return node.has_method(&"get_rid"))
		_mind._ignore(Array(solid.map(func(node): return node.get_rid()), TYPE_RID, &"", null))
	_brain.set_player(_number_of(player))
	_note_health(time, _own)
	for known: Known in _known.values():
		_note_health(time, known)
	_brain.note_wave(_mind.wave, _enemies + _mind.enemies_waiting)
	_note_items(time, tree.get_nodes_in_group(_mind.item_group))


func decide(time: float, command: PackedFloat64Array) -> bool:
	_describe_self()
	var here := _mind._flat(_mind.body)
	var view: float = cos(deg_to_rad(_mind.game.field_of_view / 2))
	var hearing: float = _mind.game.hearing / _scale
	var count := 0
	_contacts.fill(0)
	for known: Known in _known.values():
		if known.health > 0:
			var at := count * Layout.Contact.SIZE
			var offset := _mind._flat(known.node) - here
			var looks := _mind._facing.dot(offset) >= view * offset.length()
			var hears := offset.length() <= hearing
			var clear := (looks or hears) and _mind._is_clear_to(known.node)
			_contacts[at + Layout.Contact.AGENT] = known.number
			_contacts[at + Layout.Contact.ALIVE] = 1
			if clear or known.ours:
				_contacts[at + Layout.Contact.SEEN] = int(clear and looks)
				_contacts[at + Layout.Contact.HEARD] = int(clear and hears)
				_describe(known, at)
			if clear and _mind.shows_senses:
				_mind._lines.append([here, here + offset, Color(0.4, 0.7, 1, 0.5) if known.ours else Color(1, 0.6, 0.2, 0.5)])
			count += 1
	if not _mind.check(_brain.decide(time, _body, _contacts, count, _shots, _describe_shots(), command)):
		return false
	if command[Layout.Command.SAY]:
		_pass_on(command)
	return true


func tell(time: float, speaker: Node, say: int, about: Node, place: Vector2) -> void:
	var status: int = _brain.note_message(time, _number_of(speaker), say, _number_of(about), place.x * _scale, place.y * _scale)
	_mind.check(status, "an order")


func _pass_on(command: PackedFloat64Array) -> void:
	for known: Known in _known.values():
		if known.ours and known.node.has_meta(MIND):
			var other: NeuroevoCompanion = known.node.get_meta(MIND)
			var about := command[Layout.Command.SAY_ABOUT]
			var place := Vector2(command[Layout.Command.SAY_X], command[Layout.Command.SAY_Y]) * (other._scale / _scale)
			other._brain.note_message(other._time, _own.number, command[Layout.Command.SAY], about, place.x, place.y)


static func _read(node: Node, property: StringName, otherwise: Variant) -> Variant:
	var value = node.get(property)
	return otherwise if value == null else value


func _number_of(node: Variant) -> int:
	if not is_instance_valid(node):
		return 0
	var known: Known = _own if node == _mind.body else _known.get(node.get_instance_id())
	return known.number if known else 0


func _choose_player(team: Array[Node]) -> void:
	player = _mind.player if is_instance_valid(_mind.player) else null
	if player and player not in team:
		team.append(player)
	for node in team:
		if not player and not node.has_meta(MIND):
			player = node


func _closest(nodes: Array[Node], count: int) -> Array[Node]:
	var centre := _mind._flat(player if player else _mind.body)
	nodes.sort_custom(func(a, b): return _mind._flat(a).distance_to(centre) < _mind._flat(b).distance_to(centre))
	for node in nodes.slice(count):
		_numbers.erase(node.get_instance_id())
	return nodes.slice(0, count)


func _drop_all_but(time: float, nodes: Array[Node]) -> bool:
	var staying := {}
	for node in nodes:
		staying[node.get_instance_id()] = true
	var before := _known.size()
	for id in _known.keys():
		var known: Known = _known[id]
		if id not in staying or _numbers.get(id) != known.number:
			if not is_instance_valid(known.node) and not known.ours and known.health > 0:
				_brain.note_hit(time, _likely_attacker(known), known.number, known.health, 0, 0)
				_brain.note_death(known.number)
			_brain.remove_agent(known.number)
			_known.erase(id)
	return _known.size() < before


func _meet(node: Node, ours: bool) -> Known:
	var id := node.get_instance_id()
	if id not in _numbers:
		for other in _numbers.keys():
			var holder := instance_from_id(other) as Node
			if not (holder and holder.is_inside_tree() and (holder.is_in_group(_mind.team_group) or holder.is_in_group(_mind.enemy_group) or holder == player or holder.has_meta(MIND))):
				_numbers.erase(other)
		var taken := _numbers.values()
		var number := 1
		while number in taken or (_own and (number == _own.number or _holds(number))):
			number += 1
		if number > Layout.MAX_AGENTS:
			return null
		_numbers[id] = number
	var known := Known.new()
	known.node = node
	known.number = _numbers[id]
	known.ours = ours
	known.health = health_of(node)
	return known


func _holds(number: int) -> bool:
	return _known.values().any(func(known): return known.number == number)


func _admit(node: Node, ours: bool) -> bool:
	var known := _meet(node, ours)
	if not known:
		return false
	var unit := str(_read(node, &"unit", ""))
	if unit and unit not in _mind.game.units:
		_mind.complain("The bot's game has no unit %s, but only: %s. Export it with your own `--game`." % [unit, ", ".join(_mind.game.units)])
	_known[node.get_instance_id()] = known
	known.down_until = _mind._time + _mind.game.bleed_out
	return _mind.check(_brain.add_agent(known.number, int(not ours), _mind.game.units.find(unit) + 1))


func _note_health(time: float, known: Known) -> void:
	var health := maxf(health_of(known.node), 0)
	if health < known.health:
		var attacker := _number_of(known.node.get(&"last_attacker"))
		attacker = attacker if attacker else _likely_attacker(known)
		var source := node_numbered(attacker)
		var from := _mind._flat(source) - _mind._flat(known.node) if source else Vector2.ZERO
		_brain.note_hit(time, attacker, known.number, known.health - health, from.x, from.y)
		if not health:
			_brain.note_death(known.number)
			known.down_until = time + _mind.game.bleed_out
	known.health = health
	if known.ours and not health:
		var place := _mind._flat(known.node) * _scale
		var left: float = _read(known.node, &"bleeds_out_in", known.down_until - time)
		_brain.note_down(known.number, place.x, place.y, time + clampf(left, 0, NEVER_BACK), float(_read(known.node, &"revived", 0)))


func _likely_attacker(victim: Known) -> int:
	if not victim.ours:
		return _own.number if _mind._command[Layout.Command.TARGET] == victim.number else _number_of(player)
	var closest := 0
	var least := INF
	for known: Known in _known.values():
		var distance := _mind._flat(known.node).distance_to(_mind._flat(victim.node))
		if not known.ours and distance < least:
			closest = known.number
			least = distance
	return closest


func _note_items(time: float, nodes: Array[Node]) -> void:
	for id in _items.keys():
		var node := instance_from_id(id) as Node
		if not (node and node in nodes and _mind._flat(node).distance_to(_items[id].place / _scale) < _mind.radius):
			_brain.remove_item(_items[id].place.x, _items[id].place.y)
			_items.erase(id)
	for node in nodes:
		var item: Item = _items.get(node.get_instance_id())
		item = item if item else _add_item(node)
		if item and item.present != _read(node, &"visible", true):
			item.present = not item.present
			var near: bool = item.place.distance_to(_mind._flat(_mind.body) * _scale) < 2 * _mind.game.pickup_reach
			if near and not item.present:
				_brain.note_pickup(_own.number, item.place.x, item.place.y, time + _mind.game.returns_after[item.kind])
			_brain.note_pickup(0, item.place.x, item.place.y, 0.0 if item.present else NEVER_BACK)


func _add_item(node: Node) -> Item:
	var item := Item.new()
	item.place = _mind._flat(node) * _scale
	item.kind = _mind.game.items.find(str(node.get(&"kind")))
	if item.kind < 0:
		_mind.complain("An item's `kind` is %s, and should be one of: %s. Or export it with your own `--game`." % [node.get(&"kind"), ", ".join(_mind.game.items)])
	elif _mind.check(_brain.add_item(item.kind, item.place.x, item.place.y), "an item"):
		_items[node.get_instance_id()] = item
		return item
	return null


# A body and a contact begin alike.
func _pose(into: PackedFloat64Array, at: int, node: Node, facing: Vector2) -> void:
	var place := _mind._flat(node) * _scale
	var velocity := _mind._flat(node.get(&"velocity")) * _scale
	facing = facing if facing else velocity if velocity else _mind._heading(node)
	into[at + Layout.Body.X] = place.x
	into[at + Layout.Body.Y] = place.y
	into[at + Layout.Body.VX] = velocity.x
	into[at + Layout.Body.VY] = velocity.y
	into[at + Layout.Body.FACE_X] = facing.x
	into[at + Layout.Body.FACE_Y] = facing.y


func _describe(known: Known, at: int) -> void:
	var node := known.node
	var mind: NeuroevoCompanion = node.get_meta(MIND) if known.ours and node.has_meta(MIND) else null
	_pose(_contacts, at, node, mind._facing if mind else _mind._flat(node.get(&"facing")))
	_contacts[at + Layout.Contact.FIRING] = int(mind.firing if mind else _read(node, &"firing", false))
	if known.ours:
		_contacts[at + Layout.Contact.HEALTH] = known.health
		_contacts[at + Layout.Contact.ARMOUR] = _read(node, &"armour", 0) * _health_scale
	if mind:
		var following := mind._command[Layout.Command.FOLLOWING]
		_contacts[at + Layout.Contact.FOLLOWING] = following if following == _own.number or _holds(int(following)) else 0.0
		_contacts[at + Layout.Contact.SIGNAL] = mind._command[Layout.Command.SIGNAL]


func _describe_self() -> void:
	var node := _mind.body
	var game := _mind.game
	var ammo: Dictionary = _read(node, &"ammo", {})
	var magazines: Dictionary = _read(node, &"magazine", {})
	_pose(_body, 0, node, _mind._facing)
	_body[Layout.Body.HEALTH] = _own.health
	_body[Layout.Body.ARMOUR] = _read(node, &"armour", 0) * _health_scale
	_body[Layout.Body.COOLDOWN] = maxf(_read(node, &"cooldown", 0), 0)
	_body[Layout.Body.RELOADING] = float(_read(node, &"reloading", 0))
	_body[Layout.Body.ENERGY] = 1
	_body[Layout.Body.WEAPON] = maxi(game.weapons.find(str(_read(node, &"weapon", _mind.weapon))), 0)
	_body[Layout.Body.TOUCHING_WALL] = int(node.has_method(&"is_on_wall") and node.is_on_wall())
	for slot in game.weapons.size():
		var weapon: String = game.weapons[slot]
		var rounds: int = ammo.get(weapon, 0) if ammo else game.ammo_start[slot] * int(weapon in game.loadout)
		_body[Layout.Body.AMMO + slot] = rounds
		_body[Layout.Body.MAGAZINE + slot] = magazines.get(weapon, mini(rounds, game.magazines[slot]))
		_body[Layout.Body.EMPTIED + slot] = int(weapon in ammo and not rounds)


func _describe_shots() -> int:
	var count := 0
	for node in _mind.get_tree().get_nodes_in_group(_mind.shot_group).slice(0, Layout.MAX_PROJECTILES):
		var at := count * Layout.Projectile.SIZE
		var place := _mind._flat(node) * _scale
		var way := _mind._flat(node.get(&"velocity"))
		var shooter := _number_of(node.get(&"shooter"))
		_shots[at + Layout.Projectile.X] = place.x
		_shots[at + Layout.Projectile.Y] = place.y
		_shots[at + Layout.Projectile.DX] = way.x
		_shots[at + Layout.Projectile.DY] = way.y
		_shots[at + Layout.Projectile.SHOOTER] = shooter if shooter else _likely_attacker(_own)
		count += int(_shots[at + Layout.Projectile.SHOOTER] > 0)
	return count
