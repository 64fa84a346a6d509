-- Holds at `points` while the scores are level, and at more when it is behind or fewer when it is ahead.
local bot = {options = {
  points = {default = 21, help = "What a turn must be worth when the scores are level"},
  pace = {default = 0.125, help = "Further points that it must be worth for each point that the bot is behind"},
}}
local HOLD, ROLL = 0, 1
local options

function bot.start(setup) options = setup.options end

function bot.choose(view)
  return view.points >= options.points + options.pace * (view.theirs - view.mine) and HOLD or ROLL
end

return bot
