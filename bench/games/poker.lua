-- In the style of dictionaries: cards are names, and hands are counted into maps, walked with pairs and sorted.
local game = {
  description = "A showdown of Texas hold'em in which nobody folds.",
  params = {hands = {default = 4, min = 2, max = 10, whole = true, help = "Hands dealt"}},
  metrics = {
    winning = {help = "The kind of hand that wins", chance = true, item = "kind"},
    split = {help = "The pot is split", chance = true},
  },
}

local KINDS = {"high card", "pair", "two pair", "trips", "straight", "flush", "full house", "quads", "straight flush"}
local SHAPES = {["11"] = "high card", ["21"] = "pair", ["22"] = "two pair", ["31"] = "trips", ["32"] = "full house"}
local STRENGTH, CARDS, NAMES = {}, {}, {}
for strength, kind in ipairs(KINDS) do STRENGTH[kind] = strength end
for _, suit in ipairs({"clubs", "diamonds", "hearts", "spades"}) do
  for rank = 2, 14 do
    local name = ("23456789TJQKA"):sub(rank - 1, rank - 1) .. suit:sub(1, 1)
    CARDS[name], NAMES[#NAMES + 1] = {rank = rank, suit = suit}, name
  end
end

local function straight_in(ranks)
  local run = 0
  for rank = 14, 1, -1 do
    run = ranks[rank == 1 and 14 or rank] and run + 1 or 0
    if run == 5 then return rank + 4 end
  end
end

-- The ranks of the best five cards, those of the largest groups first; and the sizes of the two largest groups.
local function best_five(ranks)
  local groups, five = {}, {}
  for rank, count in pairs(ranks) do groups[#groups + 1] = {rank = rank, count = count} end
  table.sort(groups, function(a, b)
    if a.count ~= b.count then return a.count > b.count end
    return a.rank > b.rank
  end)
  local first, second = groups[1].count, math.min(groups[2].count, 2)
  while #five < 5 do
    if #five == 4 then table.sort(groups, function(a, b) return a.rank > b.rank end) end
    local group = table.remove(groups, 1)
    for _ = 1, math.min(group.count, 5 - #five) do five[#five + 1] = group.rank end
  end
  return five, first, second
end

local function classify(names)
  local ranks, suits = {}, {}
  for _, name in ipairs(names) do
    local card = CARDS[name]
    ranks[card.rank] = (ranks[card.rank] or 0) + 1
    suits[card.suit] = suits[card.suit] or {size = 0, ranks = {}}
    suits[card.suit].size, suits[card.suit].ranks[card.rank] = suits[card.suit].size + 1, 1
  end
  for _, suit in pairs(suits) do
    if suit.size >= 5 then
      local top = straight_in(suit.ranks)
      if top then return "straight flush", {top} end
      return "flush", (best_five(suit.ranks))
    end
  end
  local top = straight_in(ranks)
  if top then return "straight", {top} end
  local five, first, second = best_five(ranks)
  return first == 4 and "quads" or SHAPES[first .. second], five
end

function game.step(_, t)
  local dealt = {}
  local function deal()
    local name
    repeat name = NAMES[t:roll(#NAMES)] until not dealt[name]
    dealt[name] = true
    return name
  end

  local board, results = {deal(), deal(), deal(), deal(), deal()}, {}
  for hand = 1, t.params.hands do
    local cards = {deal(), deal(), table.unpack(board)}
    local kind, ranks = classify(cards)
    local score = STRENGTH[kind]
    for place = 1, 5 do score = score * 15 + (ranks[place] or 0) end
    results[hand] = {kind = kind, score = score}
    t:say(table.concat(cards, " ") .. ": " .. kind)
  end
  table.sort(results, function(a, b) return a.score > b.score end)
  t:add("winning", 1, STRENGTH[results[1].kind])
  t:add("split", results[1].score == results[2].score)
  return true
end

return game
