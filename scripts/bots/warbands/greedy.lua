-- Hires the strongest card that it can pay for, and never saves up.
local rules = require "warbands.rules"
local bot = {}
local cards

function bot.start(setup) cards = rules.by_name(setup.params.cards) end

function bot.choose(view)
  local best = view.legal[1]
  for _, choice in ipairs(view.legal) do
    if choice ~= rules.REST and cards[choice].strength > cards[best].strength then best = choice end
  end
  return best
end

return bot
