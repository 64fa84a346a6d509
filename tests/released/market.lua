-- Every call of `t` that a game without bots can make, and every kind of parameter and metric.
local game = {
  description = "Draw goods from a bag, and sell each at a price that chance sets.",
  players = 2,
  params = {
    bag = {2, 1, 1},
    luck = 0.25,
    taxed = true,
    season = {default = "summer", choices = {"summer", "winter"}},
  },
  metrics = {
    income = {help = "Coins earned", min = -10, max = 60, item = "seat"},
    sold = {help = "Goods sold", item = "kind", item2 = "day"},
    windfalls = "Lucky sales",
    robbed = {help = "The last seller is robbed", chance = true},
  },
}

local DAYS = 3

function game.start(params) return {bag = {table.unpack(params.bag)}, day = 0, lead = 0} end

function game.step(state, t)
  state.day = state.day + 1
  local seat, kind = 2 - state.day % 2, t:draw(state.bag)
  local price = t:dice(2, 3)[1] + t:pick({1, 0, 2}) + (t.params.season == "winter" and t:roll(2) or 0)
  if t:chance(t.params.luck) then
    price = price + kind
    t:add("windfalls", 1)
  end
  t:say(("Seat %d sells for %d."):format(seat, price))
  t:add("income", t.params.taxed and price - 0.5 or price, seat)
  t:add("sold", 1, kind, state.day)
  state.lead = state.lead + (seat == 1 and price or -2 * price)
  if state.day < DAYS then return false end

  if t:chance(1, 7) then t:add("robbed", 1) end
  if state.lead == 0 then t:win(1, 2) else t:win(state.lead > 0 and 1 or 2) end
  return true
end

return game
