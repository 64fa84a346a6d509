-- Draw seven cards. With too few lands or too many, take a mulligan: shuffle them back and draw seven again, and then
-- put one card under the deck for each mulligan. From the second turn on, draw a card a turn.
local game = {
  description = "An opening hand with mulligans, and whether the first turns bring enough lands and enough spells.",
  params = {
    cards = {default = 60, min = 40, max = 100, whole = true, help = "Cards in the deck"},
    lands = {default = 24, min = 0, max = 40, whole = true, help = "Lands among them; the rest are spells"},
    mulligans = {default = 2, min = 0, max = 4, whole = true, help = "The most mulligans that the player takes"},
  },
  metrics = {
    good = {help = "A good start: neither short of lands nor flooded", chance = true},
    short = {help = "Short of lands: fewer than 3 by turn 3", chance = true},
    flooded = {help = "Flooded: enough lands, but fewer than 6 spells by turn 7", chance = true},
    mulligans = {help = "Mulligans taken", min = 0, max = 4},
  },
}

local HAND, FEWEST_KEPT, MOST_KEPT = 7, 2, 5
local LANDS_NEEDED, LAND_TURN = 3, 3
local SPELLS_NEEDED, SPELL_TURN = 6, 7

-- Turn 0 lasts until a hand is kept.
function game.start() return {turn = 0, mulligans = 0} end

local function draw(state, t)
  local card = t:draw(state.deck)
  state.hand[card] = state.hand[card] + 1
  return card
end

local function open(state, t)
  local hand = {land = 0, spell = 0}
  state.hand, state.deck = hand, {land = t.params.lands, spell = t.params.cards - t.params.lands}
  for _ = 1, HAND do draw(state, t) end
  t:say("Lands among the seven cards: " .. hand.land .. ".")

  if (hand.land < FEWEST_KEPT or hand.land > MOST_KEPT) and state.mulligans < t.params.mulligans then
    t:say("Mulligan.")
    state.mulligans = state.mulligans + 1
    return
  end
  for _ = 1, state.mulligans do
    local spare = (hand.land > LANDS_NEEDED or hand.spell == 0) and "land" or "spell"
    hand[spare] = hand[spare] - 1
    t:say("A " .. spare .. " goes under the deck.")
  end
  t:add("mulligans", state.mulligans)
  state.turn = 1
end

-- One try at an opening hand, or one turn. Cards that were played still count as part of the hand.
function game.step(state, t)
  if state.turn == 0 then
    open(state, t)
    return false
  end
  state.turn = state.turn + 1
  t:say("Turn " .. state.turn .. " brings a " .. draw(state, t) .. ".")
  if state.turn == LAND_TURN and state.hand.land < LANDS_NEEDED then
    t:add("short", 1)
    return true
  end
  if state.turn < SPELL_TURN then return false end
  t:add(state.hand.spell < SPELLS_NEEDED and "flooded" or "good", 1)
  return true
end

return game
