-- Six cards, two of each rank. Each player antes 1 and gets a card. After a round of betting a card is turned up, and
-- there is a second round. A pair with that card wins, and otherwise the higher card.
local game = {
  description = "Leduc poker: two rounds, with bets of 2 and then 4, and at most two raises in each.",
  players = 2,
  metrics = {chips = {help = "Chips won", item = "seat", min = -13, max = 13, aim = "max"}},
}

local NAMES = {"jack", "queen", "king"}

local function pay(t, winner, chips)
  t:say(("Seat %d wins %d."):format(winner, chips))
  t:add("chips", chips, winner)
  t:add("chips", -chips, 3 - winner)
  return true
end

-- Gives the seat that folds, if one does. `hand.bets` has a letter for each call and raise, and a slash between rounds.
local function betting_round(t, hand, size)
  local seat, raises = 1, 0
  for turn = 1, 4 do
    local actions = raises == 0 and {"call", "raise"} or raises == 1 and {"fold", "call", "raise"} or {"fold", "call"}
    local action = t:ask(seat, actions, {card = NAMES[hand.cards[seat]], board = NAMES[hand.board], bets = hand.bets})
    if action == "fold" then return seat end
    hand.bets = hand.bets .. action:sub(1, 1)
    hand.paid[seat] = hand.paid[3 - seat] + (action == "raise" and size or 0)
    if action == "raise" then raises = raises + 1 elseif turn > 1 then return end
    seat = 3 - seat
  end
end

function game.step(_, t)
  local deck = {1, 1, 2, 2, 3, 3}
  local hand = {cards = {t:take(deck), t:take(deck)}, paid = {1, 1}, bets = ""}
  local folded = betting_round(t, hand, 2)
  if not folded then
    hand.board, hand.bets = t:take(deck), hand.bets .. "/"
    t:say("The board shows a " .. NAMES[hand.board] .. ".")
    folded = betting_round(t, hand, 4)
  end
  if folded then return pay(t, 3 - folded, hand.paid[folded]) end

  local function strength(seat) return hand.cards[seat] == hand.board and 4 or hand.cards[seat] end
  if strength(1) == strength(2) then return true end
  return pay(t, strength(1) > strength(2) and 1 or 2, hand.paid[1])
end

-- For the bot `search`. The cards are dealt within the step, so the state hides nothing.
function game.imagine() end

return game
