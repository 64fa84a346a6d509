-- Counts the other's hands, and shows the one that would have done best against them all.
--
-- With many hands that need not be a hand that beats their favourite, so it keeps each hand's would-be score and not
-- the counts themselves. Each throw multiplies the weight of earlier ones by `memory`.
local bot = {options = {memory = 0.99}}
local beats, memory
local scores = {}

function bot.start(setup)
  beats, memory = setup.beats, setup.options.memory
  for hand = 1, #beats do scores[hand] = 0 end
end

function bot.see(event)
  local against = beats[event.theirs]
  for hand = 1, #scores do scores[hand] = scores[hand] * memory - against[hand] end
end

function bot.choose()
  local best, equals = 1, 1
  for hand = 2, #scores do
    if scores[hand] > scores[best] then
      best, equals = hand, 1
    elseif scores[hand] == scores[best] then
      equals = equals + 1
      if math.random(equals) == 1 then best = hand end -- leaves each of the equals as likely
    end
  end
  return best
end

return bot
