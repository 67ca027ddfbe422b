function love.conf(settings)
  settings.modules.audio = false
end

function love.errorhandler(message)
  io.stderr:write(message, "\n")
  os.exit(1)
end
