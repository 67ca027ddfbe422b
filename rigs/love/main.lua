-- Draws the texture that is the first argument, and saves the result as the PNG that is the second.
function love.load(arguments)
  local input = assert(io.open(arguments[1], "rb"))
  local image = love.graphics.newImage(love.filesystem.newFileData(input:read("*a"), arguments[1]))
  local canvas = love.graphics.newCanvas(image:getDimensions())
  love.graphics.setBlendMode("replace", "premultiplied")
  canvas:renderTo(function() love.graphics.draw(image) end)
  local output = assert(io.open(arguments[2], "wb"))
  output:write(canvas:newImageData():encode("png"):getString())
  output:close()
  love.event.quit()
end
