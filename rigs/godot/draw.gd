# Draws sprite.png through sprite.gdshader and palette.png, and saves drawn.png, in the project.
extends SceneTree


func texture(path):
	var image = Image.new()
	image.load(path)
	# Unlike Godot 4, Godot 3 gives 8-bit textures an sRGB format, which texelFetch always decodes.
	image.convert(Image.FORMAT_RGBAF)
	var result = ImageTexture.new()
	result.create_from_image(image, 0)
	return result


func _init():
	var file = File.new()
	file.open("sprite.gdshader", File.READ)
	var material = ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = file.get_as_text()
	material.set_shader_param("palette_texture", texture("palette.png"))
	material.set_shader_param("scheme_number", 1)
	material.set_shader_param("scheme_count", 2)

	var sprite = Sprite.new()
	sprite.centered = false
	sprite.texture = texture("sprite.png")
	sprite.material = material
	var viewport = Viewport.new()
	viewport.size = sprite.texture.get_size()
	viewport.usage = Viewport.USAGE_2D
	viewport.render_target_v_flip = true
	viewport.render_target_update_mode = Viewport.UPDATE_ALWAYS
	viewport.add_child(sprite)
	root.add_child(viewport)

	yield(VisualServer, "frame_post_draw")
	yield(VisualServer, "frame_post_draw")
	viewport.get_texture().get_data().save_png("drawn.png")
	quit()
