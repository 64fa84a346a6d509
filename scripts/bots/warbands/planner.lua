-- Tries each choice on a copy of the table, and takes the one that leaves it furthest ahead. A band is worth its
-- strength, and the gold that it will have in time to spend, at `thrift` strength for each.
local rules = require "warbands.rules"
local bot = {options = {thrift = 0.7}}
local cards, seat, rounds, thrift

function bot.start(setup)
  cards = rules.by_name(setup.params.cards)
  seat, rounds, thrift = setup.seat, setup.params.rounds, setup.options.thrift
end

local function copy(bands)
  local copies = {}
  for at, band in ipairs(bands) do
    copies[at] = {gold = band.gold, income = band.income, strength = band.strength, hired = {table.unpack(band.hired)}}
  end
  return copies
end

local function worth(band, turns_left)
  if turns_left == 0 then return band.strength end
  return band.strength + thrift * (band.gold + band.income * turns_left)
end

local function lead(bands, round)
  local best_rival = -math.huge
  for other, band in ipairs(bands) do
    local turns_left = rounds - round + (other > seat and 1 or 0)
    if other ~= seat then best_rival = math.max(best_rival, worth(band, turns_left)) end
  end
  return worth(bands[seat], rounds - round) - best_rival
end

function bot.choose(view)
  local best, best_lead = nil, -math.huge
  for _, choice in ipairs(view.legal) do
    local bands = copy(view.bands)
    rules.play(cards, bands, seat, choice)
    local after = lead(bands, view.round)
    if after > best_lead then best, best_lead = choice, after end
  end
  return best
end

return bot
