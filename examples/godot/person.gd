class_name Person
extends Hero


func think(_delta: float) -> void:
	wanted = Vector2(_held(KEY_D) - _held(KEY_A), _held(KEY_S) - _held(KEY_W)).normalized() * speed
	facing = get_local_mouse_position().normalized()
	if Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT):
		fire(null)


func _held(key: Key) -> int:
	return int(Input.is_physical_key_pressed(key))
