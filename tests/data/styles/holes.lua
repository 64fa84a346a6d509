-- A shooting gallery whose lists have holes.
local game = {metrics = {hits = "Ducks hit", left = "The places of the ducks that are left, added up"}}

function game.start() return {ducks = {"a", "b", nil, "d", "e", nil, "g"}, shots = 0} end

local function count(...)
  local given, found = {...}, 0
  for nth = 1, select("#", ...) do found = found + (given[nth] and 1 or 0) end
  return found
end

function game.step(state, t)
  local ducks, place = state.ducks, t:roll(8)
  if ducks[place] then t:add("hits", 1) end
  ducks[place] = nil
  table.move(ducks, 1, 8, 2)
  ducks[1], ducks[9] = ducks[9], nil
  state.shots = state.shots + 1
  if state.shots < 6 and next(ducks) and count(table.unpack(ducks, 1, 8)) > 1 then return false end
  for at in pairs(ducks) do t:add("left", at) end
  for at in ipairs(ducks) do ducks[at] = nil end
  return true
end

return game
