local game = {params = {sides = 6}, metrics = {throws = "Throws until a one"}}

function game.step(_, t)
  t:add("throws", 1)
  return t:roll(t.params.sides) == 1
end

return game
