-- Steers towards piles on which the other player is stuck and it is not. It searches `depth` cards ahead, taking
-- each race in which both can play for a coin toss, and the other player for a blocker too.
local bot = {options = {depth = 2}}
local takes, depth, seat
local planned_pile

function bot.start(setup)
  takes, depth, seat = setup.takes, setup.options.depth, setup.seat
end

-- A hand is one integer in four rows of 16 bits. Bit r of the lowest row says that it holds rank r, as in
-- setup.takes; the rows above hold the second, third and fourth card of that rank.
local COLUMN = 0x0001000100010001

local function hand_of(ranks)
  local hand = 0
  for _, rank in ipairs(ranks) do hand = hand | ((hand & (COLUMN << rank)) << 16) | (1 << rank) end
  return hand
end

local function without(hand, rank)
  local column = hand & (COLUMN << rank)
  return (hand ~ column) | (column >> 16)
end

-- The chance that a player who holds none of these ranks has turned one up during the search.
local function luck(player, ranks)
  local refills = math.min(player.played, player.stock)
  if refills == 0 then return 0 end
  local others, unlucky = 13, 1
  while ranks ~= 0 do ranks, others = ranks & (ranks - 1), others - 1 end
  for _ = 1, refills do unlucky = unlucky * others / 13 end
  return 1 - unlucky
end

local best_play

-- A player's chance of being in the race on piles a and b, and the cards gained by winning it.
local function prospect(player, other, a, b, ahead)
  local open = takes[a][b] | takes[b][a]
  if open & player.hand == 0 then return luck(player, open), 1 end
  return 1, ahead > 0 and best_play(player, other, a, b, ahead) or 1
end

-- The most cards that a player can expect to gain on the other by playing now, and the rank and pile that do it.
function best_play(player, other, a, b, ahead)
  local hand, best, best_rank, best_pile = player.hand, -math.huge, nil, nil
  player.played = player.played + 1
  for pile = 1, 2 do
    local ranks, rank = takes[a][b] & hand, 0
    while ranks ~= 0 do
      ranks, rank = ranks >> 1, rank + 1
      if ranks & 1 == 1 then
        player.hand = without(hand, rank)
        local can, gain = prospect(player, other, rank, b, ahead - 1)
        local other_can, loss = prospect(other, player, rank, b, ahead - 1)
        local value = 1 + can * (1 - other_can / 2) * gain - other_can * (1 - can / 2) * loss
        if value > best then best, best_rank, best_pile = value, rank, pile end
      end
    end
    a, b = b, a
  end
  player.hand, player.played = hand, player.played - 1
  return best, best_rank, best_pile
end

function bot.choose(view)
  if view.ask == "pile" then return planned_pile end
  local me = {hand = hand_of(view.mine), stock = view.stocks[seat], played = 0}
  local them = {hand = hand_of(view.theirs), stock = view.stocks[3 - seat], played = 0}
  local _, rank, pile = best_play(me, them, view.piles[1], view.piles[2], depth)
  planned_pile = pile
  for card, held in ipairs(view.mine) do
    if held == rank then return card end
  end
end

return bot
