-- The calls of `t` that reach bots.
local game = {
  description = "Each seat bids for a prize of which it is told privately, and the highest bid buys it.",
  params = {players = {default = 3, min = 2, max = 4, whole = true}},
  metrics = {profit = {help = "Prizes less bids", item = "seat"}},
}

function game.start() return {round = 0} end

function game.step(state, t)
  state.round = state.round + 1
  local prize, buyer, highest = t:roll(6), 1, -1
  for seat = 1, t.params.players do
    t:show({kind = "hint", worth = prize + t:roll(3) - 2}, seat)
    local bid = t:ask(seat, {0, 1, 2, 3, 4}, {ask = "bid", highest = highest})
    if bid > highest then buyer, highest = seat, bid end
  end
  t:show({kind = "sale", buyer = buyer, price = highest})
  t:add("profit", prize - highest, buyer)
  if state.round < 3 then return false end
  t:win(buyer)
  return true
end

return game
