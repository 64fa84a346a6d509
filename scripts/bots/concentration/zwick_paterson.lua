-- Zwick and Paterson's rule: best play for two on a deck of pairs.
--
-- A second new card may hand the opponent a pair, so it is often better to learn less. With n pairs left and k cards
-- known, none of them a pair:
--   pass                                   if n + k is odd and k >= 2(n + 1) / 3;
--   spend the second card on a known one   if n + k is even and k >= 1, or at n = 6, k = 1;
--   turn two new cards                     otherwise.
local bot = {}

local PASS = 0
local pairs_left
local seen, mate = {}, {}  -- by position: it was shown; where its mate lies, once both were
local single = {}          -- by group: the position of its one known card
local singles = 0          -- how many of those there are
local sure = {}            -- a position from each known pair, some of them taken since
local unseen = 1           -- no card before this position is unseen
local stalls               -- the plan for this move's second card

function bot.start(setup)
  local params = setup.params
  local suited = params.ranks * params.copies
  local group = ({rank = params.copies, rank_and_colour = params.copies // 2, colour = suited // 2})[params.match]
  if group ~= 2 or params.jokers > 2 then
    error("this rule needs a deck of pairs, such as copies: 2 or match: rank_and_colour")
  end
  pairs_left = (suited + params.jokers) // 2
end

function bot.see(event)
  if event.kind == "take" then
    mate[event.first], mate[event.second], pairs_left = nil, nil, pairs_left - 1
  elseif not seen[event.position] then
    local position, other = event.position, single[event.group]
    seen[position] = true
    if other then
      mate[position], mate[other], sure[#sure + 1] = other, position, position
      single[event.group], singles = nil, singles - 1
    else
      single[event.group], singles = position, singles + 1
    end
  end
end

local function first_card()
  while #sure > 0 do
    local position = table.remove(sure)
    if mate[position] then return position end
  end
  local n, k = pairs_left, singles
  local even = (n + k) % 2 == 0
  if not even and 3 * k >= 2 * (n + 1) then return PASS end
  stalls = even and k >= 1 or n == 6 and k == 1
  return unseen
end

local function known_card(legal)
  for _, position in ipairs(legal) do
    if seen[position] then return position end
  end
end

function bot.choose(view)
  while seen[unseen] do unseen = unseen + 1 end
  if view.ask == "first" then return first_card() end
  return mate[view.first] or stalls and known_card(view.legal) or unseen
end

return bot
