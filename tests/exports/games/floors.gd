extends SceneTree
## A floor, a deck above a part of it, and a ramp between them. The player stands right over the companion.


func _initialize() -> void:
	var region := NavigationRegion3D.new()
	root.add_child(region)
	_box(region, Vector3(0, -0.25, 0), Vector3(30, 0.5, 20))
	_box(region, Vector3(-8, 3.85, 0), Vector3(12, 0.3, 16))
	_box(region, Vector3(2.95, 1.87, 6), Vector3(10.8, 0.3, 4)).rotation.z = -atan(0.4)
	var player := _body(Vector3(-10, 4.95, -5))
	player.add_to_group("team")
	var companion := _body(Vector3(-10, 0.95, -5))
	var mind := NeuroevoCompanion3D.new()
	mind.bot = "medic"
	mind.body_radius = 0.4
	mind.shows_senses = true
	companion.add_child(mind)
	root.add_child(companion)
	root.add_child(player)
	await physics_frame
	_bake(region)
	for frame in 30 * 20:
		await physics_frame
	var apart := companion.position - player.position
	var enemy := _body(companion.position + Vector3(0, 0, 3))
	enemy.add_to_group("enemies")
	root.add_child(enemy)
	var fired := false
	var lowest := INF
	for frame in 30 * 10:
		await physics_frame
		fired = fired or (mind.firing and mind.target == enemy)
		lowest = minf(lowest, companion.position.y)
	print(JSON.stringify({"apart": apart.length(), "below": -apart.y, "fired": fired, "lowest": lowest}))
	quit()


func _bake(region: NavigationRegion3D) -> void:
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	region.bake_navigation_mesh(false)


func _box(parent: Node, centre: Vector3, size: Vector3) -> Node3D:
	var box := _shaped(StaticBody3D.new(), BoxShape3D.new(), centre)
	box.get_child(0).shape.size = size
	parent.add_child(box)
	return box


func _body(place: Vector3) -> Node3D:
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.4
	capsule.height = 1.8
	return _shaped(CharacterBody3D.new(), capsule, place)


func _shaped(body: Node3D, shape: Shape3D, place: Vector3) -> Node3D:
	body.add_child(CollisionShape3D.new())
	body.get_child(0).shape = shape
	body.position = place
	return body
