-- Shows a hand that beats the other's last one, as many people do. A sparring partner for bots that look for patterns.
local bot = {}
local beats, last

function bot.start(setup)
  beats = setup.beats
end

function bot.see(event)
  last = event.theirs
end

function bot.choose()
  if not last then return math.random(#beats) end
  for hand = 1, #beats do
    if beats[hand][last] == 1 then return hand end
  end
  return last -- nothing beats it
end

return bot
