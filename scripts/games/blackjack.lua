-- The dealer peeks for a natural and stands on soft 17. A natural pays 3 to 2. Any two cards may be doubled, also after
-- a split. Pairs split into at most four hands; aces split once, and get one card each.
--
-- Each hand of a split meets a dealer's hand of its own, under the same up card. With an endless shoe that changes
-- neither the mean nor the best play, and the game need not remember the hands that are done.
local game = {
  description = "Blackjack from an endless shoe.",
  players = 1,
  open = true,
  metrics = {profit = {help = "Bets won less bets lost", min = -8, max = 8, aim = "max"}},
}

local ACE, TEN = 1, 10
local SHOE = {1, 1, 1, 1, 1, 1, 1, 1, 1, 4}
local HOLE_UNDER = {[ACE] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 0}, [TEN] = {0, 1, 1, 1, 1, 1, 1, 1, 1, 4}} -- after the peek

-- Gives the new total, and whether an ace counts 11 in it.
local function add_card(total, soft, card)
  total = total + card
  if card == ACE and total <= 11 then return total + 10, true end
  if soft and total > 21 then return total - 10, false end
  return total, soft
end

local function settle(t, up, mine, bet)
  local total, soft = add_card(0, false, up)
  total, soft = add_card(total, soft, t:pick(HOLE_UNDER[up] or SHOE))
  while total < 17 do total, soft = add_card(total, soft, t:pick(SHOE)) end
  t:say("The dealer has " .. total .. ".")
  t:add("profit", (total > 21 or mine > total) and bet or mine < total and -bet or 0)
end

-- Gives the total and the bet, or nothing if the hand is split.
local function play_hand(t, up, total, soft, may_split)
  local actions = {"stand", "hit", "double", may_split and "split" or nil}
  while total < 21 do
    local view = {hand = soft and "soft" or "hard", total = total, dealer = up == ACE and 11 or up}
    if actions[4] then view.hand, view.total = "pair", soft and 22 or total end
    local action = t:ask(1, actions, view)
    if action == "split" then return end
    if action == "stand" then break end
    if action == "double" then return add_card(total, soft, t:pick(SHOE)), 2 end
    actions = {"stand", "hit"}
    total, soft = add_card(total, soft, t:pick(SHOE))
  end
  return total, 1
end

-- `waiting` counts the hands that have only their first card.
function game.start() return {hands = 1, waiting = 1} end

-- One hand.
function game.step(state, t)
  state.up, state.card = state.up or t:pick(SHOE), state.card or t:pick(SHOE)
  local up, card, second = state.up, state.card, t:pick(SHOE)
  local total, soft = add_card(0, false, card)
  total, soft = add_card(total, soft, second)
  local is_split_ace = card == ACE and state.hands > 1
  local may_split = card == second and state.hands < 4
  state.waiting = state.waiting - 1
  if state.waiting == 0 and not may_split then state.card = nil end

  if state.hands == 1 then
    local dealer_natural = t:chance(up == ACE and 4 / 13 or up == TEN and 1 / 13 or 0)
    if dealer_natural or total == 21 then
      t:say((total < 21 and "The dealer has" or dealer_natural and "Both have" or "You have") .. " a natural.")
      t:add("profit", total < 21 and -1 or dealer_natural and 0 or 1.5)
      return true
    end
  end

  local bet = 1
  if not is_split_ace then total, bet = play_hand(t, up, total, soft, may_split) end
  if not total then
    state.hands, state.waiting = state.hands + 1, state.waiting + 2
    return false
  end
  t:say("You have " .. total .. ".")
  if total > 21 then t:add("profit", -bet) else settle(t, up, math.max(total, 16), bet) end
  return state.waiting == 0
end

return game
