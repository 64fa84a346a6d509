-- Bids a little under its hint, and more boldly after each sale that it has lost.
local bot = {options = {margin = 1}}
local seat, margin, worth

function bot.start(setup) seat, margin = setup.seat, setup.options.margin end

function bot.see(event)
  if event.kind == "hint" then
    worth = event.worth
  elseif event.buyer ~= seat and math.random() < 0.5 then
    margin = margin - 1
  end
end

function bot.choose(view)
  return math.max(0, math.min(worth - margin, view.highest + math.random(2), 4))
end

return bot
