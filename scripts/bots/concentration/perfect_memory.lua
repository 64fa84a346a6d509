-- Remembers everything, and plays card for card like the built-in bot perfect. A good start for a bot of your own.
local bot = {}

local group_at = {}  -- by position: the group of every card ever shown
local known = {}     -- by group: the positions of its shown cards that are still on the table
local paired = {}    -- the positions that were shown with a mate already known, the latest last
local unseen = 1     -- no card before this position is unseen

local function forget(position)
  local cards = known[group_at[position]]
  for index = #cards, 1, -1 do
    if cards[index] == position then table.remove(cards, index) end
  end
end

function bot.see(event)
  if event.kind == "take" then
    forget(event.first)
    forget(event.second)
  elseif not group_at[event.position] then
    local cards = known[event.group] or {}
    group_at[event.position], known[event.group] = event.group, cards
    cards[#cards + 1] = event.position
    if #cards > 1 then paired[#paired + 1] = event.position end
  end
end

local function card_of_known_pair()
  while #paired > 0 do
    local position = paired[#paired]
    local cards = known[group_at[position]]
    if #cards > 1 and cards[#cards] == position then return position end
    paired[#paired] = nil
  end
end

local function known_mate(position)
  local cards = known[group_at[position]]
  if cards[#cards] == position then return cards[#cards - 1] end
  return cards[#cards]
end

function bot.choose(view)
  while group_at[unseen] do unseen = unseen + 1 end
  if view.ask == "first" then return card_of_known_pair() or unseen end
  return known_mate(view.first) or unseen
end

return bot
