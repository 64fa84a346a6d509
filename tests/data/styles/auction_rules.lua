local rules = {worth = {vase = 3, clock = 6, rug = 2}}

function rules.bids(gold)
  local bids = {}
  for amount = math.min(gold, 8), 0, -1 do table.insert(bids, amount) end
  return bids
end

function rules.total(counts)
  local total = 0
  for _, count in next, counts do total = total + count end
  return total
end

function rules.leaders(scores)
  local best, seats = math.max(table.unpack(scores)), {}
  for seat, score in ipairs(scores) do seats[#seats + 1] = score == best and seat or nil end
  return table.unpack(seats)
end

return rules
