-- In the style of closures, with iterators, varargs and goto.
local game = {
  description = "Blackjack through one shoe, with doubling and splitting by a simple strategy.",
  params = {decks = {default = 2, min = 1, max = 8, whole = true, help = "Decks in the shoe"}},
  metrics = {hands = "Hands played", profit = "Bets won less bets lost"},
}

local function new_shoe(t, decks)
  local counts, left = {}, 52 * decks
  for value = 1, 10 do counts[value] = (value == 10 and 16 or 4) * decks end
  local function deal(count)
    if count == 0 then return end
    left = left - 1
    return t:draw(counts), deal(count - 1)
  end
  return deal, function() return left end
end

-- Gives a function that takes any number of cards, and returns the total and whether it is soft.
local function new_hand(...)
  local total, ace = 0, false
  local function take(...)
    for index = 1, select("#", ...) do
      local card = select(index, ...)
      total, ace = total + card, ace or card == 1
    end
    if ace and total <= 11 then return total + 10, true end
    return total, false
  end
  return take, take(...)
end

local function between(low, high) return function(value) return value >= low and value <= high end end
local weak, doubles = between(2, 6), between(10, 11)

local function pairs_of(list)
  local index = -1
  return function()
    index = index + 2
    return list[index], list[index + 1]
  end
end

-- Returns a total and a stake for each hand that these cards become.
local function play(deal, shown, first, second, may_split)
  if may_split and first == second and (first == 1 or first == 8) then
    local total, stake = play(deal, shown, first, deal(1), false)
    return total, stake, play(deal, shown, second, deal(1), false)
  end
  local take, total, soft = new_hand(first, second)
  if doubles(total) and shown ~= 1 and shown < total then return take(deal(1)), 2 end
  ::decide::
  if total >= (soft and 18 or weak(shown) and 12 or 17) then return total, 1 end
  total, soft = take(deal(1))
  goto decide
end

function game.step(_, t)
  local deal, cards_left = new_shoe(t, t.params.decks)
  local profit = 0
  local function settle(amount) profit = profit + amount end

  while cards_left() > 30 do
    local first, second, shown, hole = deal(4)
    local dealer_takes, dealer = new_hand(shown, hole)
    local natural = select(2, new_hand(first, second)) == 21
    t:add("hands", 1)
    if natural or dealer == 21 then
      settle(not natural and -1 or dealer == 21 and 0 or 1.5)
      goto continue
    end
    for total, stake in pairs_of({play(deal, shown, first, second, true)}) do
      while total <= 21 and dealer < 17 do dealer = dealer_takes(deal(1)) end
      if total > 21 or (dealer <= 21 and dealer > total) then
        settle(-stake)
      elseif total ~= dealer then
        settle(stake)
      end
    end
    ::continue::
  end
  t:add("profit", profit)
  return true
end

return game
