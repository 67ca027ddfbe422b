-- Follows the code in LÖVE's page of docs and a `layout` of a scene. Draws the scene too, and saves a screenshot.
-- luacheck: read_globals art pages draw layout
love.window.setMode(640, 480)
local draw_from_docs = love.draw

-- LÖVE has no nine-slice, so each of the nine parts is a quad.
local function draw_panel(panel)
  local sprite = art.sprites[panel.key]
  local x, y, width, height, page_width, page_height = unpack(sprite.quad)
  local left, top, right, bottom = unpack(sprite.borders)
  local from_x, from_y = { 0, left, width - right, width }, { 0, top, height - bottom, height }
  local to_x, to_y = { 0, left, panel.width - right, panel.width }, { 0, top, panel.height - bottom, panel.height }
  for row = 1, 3 do
    for column = 1, 3 do
      local across, down = from_x[column + 1] - from_x[column], from_y[row + 1] - from_y[row]
      local quad = love.graphics.newQuad(x + from_x[column], y + from_y[row], across, down, page_width, page_height)
      local wider, taller = (to_x[column + 1] - to_x[column]) / across, (to_y[row + 1] - to_y[row]) / down
      love.graphics.draw(pages[sprite.page], quad, panel.x + to_x[column], panel.y + to_y[row], 0, wider, taller)
    end
  end
end

function love.draw()
  draw_from_docs()
  for _, picture in ipairs(layout.pictures) do
    draw(picture.key, picture.x, picture.y)
  end
  local animation = layout.animation
  draw(art.animations[animation.name].frames[animation.frame + 1], animation.x, animation.y)
  draw_panel(layout.panel)
  love.graphics.captureScreenshot(function(screenshot)
    local output = assert(io.open("0.png", "wb"))
    output:write(screenshot:encode("png"):getString())
    output:close()
    love.event.quit()
  end)
end
