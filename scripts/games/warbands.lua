-- Everyone holds four hidden cards. On your turn you collect your income, and then either hire a card from your hand
-- and draw another, or rest for one more gold. After the last round the strongest band wins.
--
-- warbands/cards.csv has the cards, and warbands/rules.lua says what they do.
local rules = require "warbands.rules"

local game = {
  description = "Warbands: earn gold, hire cards from a hidden hand, and have the strongest band at the end.",
  params = {
    players = {default = 2, min = 2, max = 4, whole = true, help = "Players"},
    rounds = {default = 7, min = 1, max = 20, whole = true, help = "Turns that each player takes"},
    cards = {
      default = "warbands/cards.csv",
      columns = {
        name = "",
        copies = {default = 1, min = 0, whole = true, help = "How many are in the deck"},
        cost = {default = 0, help = "Gold that hiring it takes"},
        strength = {default = 0, help = "What it counts for at the end"},
        income = {default = 0, help = "Gold that it brings each turn"},
        steals = {default = 0, help = "Gold that it takes from the next player, when hired"},
        slays = {default = 0, help = "When hired, it slays the next player's strongest card up to this strength"},
      },
      help = "The deck",
    },
  },
  metrics = {
    win_with = {help = "Share of the wins, with this card in the opening hand", item = "card", min = 0, max = 1},
    hired = {help = "Times that a card is hired in a game", item = "card"},
    strength = "Strength of a band at the end",
  },
}

function game.start(params)
  params.by_name = rules.by_name(params.cards)
  local state = {deck = {}, hands = {}, openings = {}, bands = {}, round = 0, mover = 1}
  for _, card in ipairs(params.cards) do
    for _ = 1, card.copies do table.insert(state.deck, card.name) end
  end
  for seat = 1, params.players do
    state.hands[seat], state.openings[seat], state.bands[seat] = {}, {}, rules.new_band()
  end
  return state
end

local function draw(state, t, seat)
  if #state.deck == 0 then return end
  local name = t:take(state.deck)
  table.insert(state.hands[seat], name)
  t:say("Seat " .. seat .. " draws the " .. name .. ".", seat)
end

local function deal(state, t)
  for seat, hand in ipairs(state.hands) do
    for _ = 1, rules.HAND do draw(state, t, seat) end
    for _, name in ipairs(hand) do state.openings[seat][name] = true end
  end
  state.round = 1
end

local function remove(hand, name)
  for at, held in ipairs(hand) do
    if held == name then return table.remove(hand, at) end
  end
end

local function take_turn(state, t)
  local seat, cards = state.mover, t.params.by_name
  local hand, band = state.hands[seat], state.bands[seat]
  band.gold = band.gold + band.income
  local choice = t:ask(seat, rules.choices(cards, hand, band.gold), {
    ask = "hire or rest", hand = hand, bands = state.bands, round = state.round,
  })

  local stolen, slain = rules.play(cards, state.bands, seat, choice)
  if choice == rules.REST then
    t:say("Seat " .. seat .. " rests.")
  else
    t:say("Seat " .. seat .. " hires the " .. choice .. ".")
    if stolen > 0 then t:say("It steals " .. stolen .. " gold.") end
    if slain then t:say("It slays the " .. slain .. ".") end
    t:add("hired", 1, choice)
    remove(hand, choice)
    draw(state, t, seat)
  end

  state.mover = rules.next_seat(state.bands, seat)
  if state.mover == 1 then state.round = state.round + 1 end
end

local function finish(state, t)
  local best, winners = -math.huge, {}
  for seat, band in ipairs(state.bands) do
    if band.strength > best then best, winners = band.strength, {} end
    if band.strength == best then table.insert(winners, seat) end
  end
  t:win(table.unpack(winners))
  for seat, band in ipairs(state.bands) do
    t:say("Seat " .. seat .. " ends with a strength of " .. band.strength .. ".")
    t:observe("strength", band.strength)
    for name in pairs(state.openings[seat]) do
      t:observe("win_with", band.strength == best and 1 / #winners or 0, name)
    end
  end
end

-- The deal, or one turn.
function game.step(state, t)
  if state.round == 0 then
    deal(state, t)
    return false
  end
  take_turn(state, t)
  if state.round <= t.params.rounds then return false end
  finish(state, t)
  return true
end

-- For the bot `search`: the other hands go back into the deck, and are drawn again.
function game.imagine(state, seat, t)
  for other, hand in ipairs(state.hands) do
    if other ~= seat then table.move(hand, 1, #hand, #state.deck + 1, state.deck) end
  end
  for other, hand in ipairs(state.hands) do
    for at = 1, other ~= seat and #hand or 0 do hand[at] = t:take(state.deck) end
  end
end

return game
