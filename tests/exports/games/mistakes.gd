extends "floors.gd"
## One floor with a low crate, and what a newcomer may get wrong there.


func _initialize() -> void:
	var region := NavigationRegion3D.new()
	root.add_child(region)
	_box(region, Vector3(0, -0.25, 0), Vector3(20, 0.5, 20))
	_box(region, Vector3(5, 0.4, 0), Vector3(3, 0.8, 3))
	var minds := [0.0, 0.4].map(_companion)
	await physics_frame
	_bake(region)
	for frame in 30 * 3:
		await physics_frame
	minds[1].order("stay")
	minds[1].order("go", Vector3(99, 0, 99))
	minds[1].save_map("res://crate.toml")
	quit()


func _companion(radius: float) -> NeuroevoCompanion:
	var mind := NeuroevoCompanion3D.new()
	mind.bot = "statue"
	mind.body_radius = radius
	var body := _body(Vector3(-5, 0.95, 10 * radius))
	body.add_child(mind)
	root.add_child(body)
	return mind
