local game = {
  description = "Shut the Box: throw two dice, and shut any open tiles that add up to the throw. Shut them all to win.",
  players = 1,
  open = true,
  params = {tiles = {default = 9, min = 1, max = 12, whole = true, help = "Tiles, numbered from 1"}},
  metrics = {left = {help = "The sum of the tiles that stay open", min = 0, max = 78}},
}

function game.start(params)
  local open = {}
  for tile = 1, params.tiles do open[tile] = tile end
  return {open = open}
end

-- Lists each set of open tiles, up to the last, that adds up to the sum. A set is text such as "7 2".
local function list_sets(open, last, sum, chosen, sets)
  for index = last, 1, -1 do
    local tile = open[index]
    if tile == sum then sets[#sets + 1] = chosen .. tile end
    if tile < sum then list_sets(open, index - 1, sum - tile, chosen .. tile .. " ", sets) end
  end
  return sets
end

function game.step(state, t)
  local open, throw = state.open, t:roll("2d6")
  t:say("You throw " .. throw .. ".")
  local sets = list_sets(open, #open, throw, "", {})
  if #sets == 0 then
    for _, tile in ipairs(open) do t:add("left", tile) end
    return true
  end

  local shut = " " .. t:ask(1, sets, {ask = "Tiles to shut", open = table.concat(open, " "), throw = throw}) .. " "
  for index = #open, 1, -1 do
    if shut:find(" " .. open[index] .. " ", 1, true) then table.remove(open, index) end
  end
  if #open == 0 then t:win(1) end
  return #open == 0
end

return game
