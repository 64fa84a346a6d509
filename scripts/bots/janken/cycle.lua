-- Shows every hand in turn. A sparring partner for bots that look for patterns.
local bot = {}

function bot.choose(view)
  return (view.throw - 1) % #view.legal + 1
end

return bot
