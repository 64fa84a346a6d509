-- Expects the other to do what they did before after the same last throw, and shows the best answer to that.
--
-- Where it has nothing to go on, it plays the equilibrium. Each return to a situation multiplies the weight of the
-- earlier visits by `memory`.
local bot = {options = {memory = 0.9}}
local beats, equilibrium, memory
local scores_after = {} -- by the last throw's two hands: what each hand would have scored next
local situation = 0

function bot.start(setup)
  beats, equilibrium, memory = setup.beats, setup.equilibrium, setup.options.memory
end

function bot.see(event)
  local scores, against = scores_after[situation] or {}, beats[event.theirs]
  for hand = 1, #beats do scores[hand] = (scores[hand] or 0) * memory - against[hand] end
  scores_after[situation] = scores
  situation = event.mine * #beats + event.theirs
end

local function unbeatable_hand()
  local left, hand = math.random(), nil
  for other, share in ipairs(equilibrium) do
    if share > 0 and left >= 0 then hand, left = other, left - share end
  end
  return hand
end

function bot.choose()
  local scores = scores_after[situation]
  if not scores then return unbeatable_hand() end
  local best = 1
  for hand = 2, #scores do
    -- Between equals, prefer a hand that a perfect player shows.
    if scores[hand] > scores[best] or scores[hand] == scores[best] and equilibrium[hand] > equilibrium[best] then
      best = hand
    end
  end
  return best
end

return bot
