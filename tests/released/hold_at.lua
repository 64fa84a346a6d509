-- Rolls until the turn is worth `points`, whatever the score.
local bot = {options = {points = 20}}
local HOLD, ROLL = 0, 1
local enough

function bot.start(setup) enough = setup.options.points end

function bot.choose(view)
  return view.points >= enough and HOLD or ROLL
end

return bot
