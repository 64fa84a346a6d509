-- An auction that makes every call of `t`, with its rules in a module.
local rules = require "auction_rules"

local game = {
  players = 3,
  params = {purse = 12},
  metrics = {price = "The price of a lot", spent = {help = "Gold spent", item = "seat", item2 = "lot"}},
}

function game.start(params)
  return {lots = {vase = 2, clock = 1, rug = 2}, gold = {params.purse, params.purse, params.purse}, worth = {0, 0, 0}}
end

function game.step(state, t)
  local lot, order, bids = t:draw(state.lots), {1, 2, 3}, {}
  t:shuffle(order)
  for nth, seat in ipairs(order) do
    local view = {ask = "bid", lot = lot, gold = state.gold[seat], worth = state.worth}
    local keen = t:ask(seat, {"bid", "pass"}, {ask = "join", lot = lot}) == "bid"
    bids[nth] = {seat = seat, amount = keen and t:ask(seat, rules.bids(state.gold[seat]), view) or 0}
  end
  table.sort(bids, function(a, b) return a.amount > b.amount end)
  local seat, price = bids[1].seat, bids[2].amount
  local worth = t:chance(1, 5) and 0 or rules.worth[lot] + t:roll("2d4kh1") + t:dice(2, 3)[2] + t:pick{1, 2}
  state.gold[seat], state.worth[seat] = state.gold[seat] - price, state.worth[seat] + worth
  t:show{kind = "sold", lot = lot, bids = bids}
  t:show({kind = "valued", worth = worth}, seat)
  t:say(("Seat %d buys the %s for %d."):format(seat, lot, price))
  t:say("It is worth " .. worth, seat)
  t:observe("price", price)
  t:add("spent", price, seat, lot)
  if t:chance(0.9) and t:take{1, 2, 3, t:roll(4)} < 4 and rules.total(state.lots) > 0 then return false end
  t:win(rules.leaders(state.worth))
  return true
end

return game
