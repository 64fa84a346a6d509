local game = {
  description = "Throw some dice and add up the best of them.",
  params = {
    dice = {default = 4, min = 1, whole = true, help = "Dice thrown"},
    sides = {default = 6, min = 2, whole = true, help = "Sides of each"},
    best = {default = 3, min = 1, whole = true, help = "How many of the highest count"},
    target = {default = 15, help = "A total to reach"},
  },
  metrics = {
    total = "The sum of the best dice",
    reached = {help = "The total reaches the target", chance = true},
  },
}

function game.step(_, t)
  local faces, total = t:dice(t.params.dice, t.params.sides), 0
  for die = 1, math.min(t.params.best, #faces) do
    total = total + faces[die]
  end
  t:add("total", total)
  if total >= t.params.target then t:add("reached", 1) end
  return true
end

return game
