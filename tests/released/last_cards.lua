-- Remembers only the last few cards that were shown and are still on the table, much as a person does.
local bot = {options = {cards = 7}}

local capacity
local recent = {}    -- the positions that it remembers, the latest last
local group_at = {}  -- by position, for those alone
local turned_group   -- of the card that is face up, which takes no remembering

function bot.start(setup)
  capacity = setup.options.cards
end

local function forget(position)
  if not group_at[position] then return end
  group_at[position] = nil
  for index = #recent, 1, -1 do
    if recent[index] == position then return table.remove(recent, index) end
  end
end

function bot.see(event)
  if event.kind == "take" then
    forget(event.first)
    forget(event.second)
    return
  end
  forget(event.position)
  recent[#recent + 1], group_at[event.position], turned_group = event.position, event.group, event.group
end

local function card_of_known_pair()
  local met = {}
  for _, position in ipairs(recent) do
    if met[group_at[position]] then return position end
    met[group_at[position]] = true
  end
end

local function known_mate(turned)
  for _, position in ipairs(recent) do
    if position ~= turned and group_at[position] == turned_group then return position end
  end
end

-- With no sure pair, at least one card on the table is unknown.
local function unknown_card(legal)
  while true do
    local position = legal[math.random(#legal)]
    if position ~= 0 and not group_at[position] then return position end
  end
end

function bot.choose(view)
  if view.ask == "second" then return known_mate(view.first) or unknown_card(view.legal) end
  -- Old cards fade only now, so that a pair that someone else took has pushed nothing out.
  while #recent > math.max(capacity, 0) do forget(recent[1]) end
  return card_of_known_pair() or unknown_card(view.legal)
end

return bot
