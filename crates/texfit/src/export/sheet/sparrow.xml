<?xml version="1.0" encoding="UTF-8"?>
<TextureAtlas imagePath="{{ image }}">
{% for frame in frames %}
  <SubTexture name="{{ frame.name }}" x="{{ frame.x }}" y="{{ frame.y }}"
  {%- if frame.rotated %} width="{{ frame.height }}" height="{{ frame.width }}" rotated="true"
  {%- else %} width="{{ frame.width }}" height="{{ frame.height }}"
  {%- endif %}
  {%- if frame.trimmed %} frameX="{{ 0 - frame.trim_x }}" frameY="{{ 0 - frame.trim_y }}"
  {%- endif %}
  {%- if frame.trimmed %} frameWidth="{{ frame.source_width }}" frameHeight="{{ frame.source_height }}"
  {%- endif %}
  {%- if frame.pivot %} pivotX="{{ frame.pivot[0] * frame.source_width }}" pivotY="{{ frame.pivot[1] * frame.source_height }}"
  {%- endif %}/>
{% endfor %}
</TextureAtlas>
