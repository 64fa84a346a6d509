local game = {
  description = "Pick a door. The host opens another that hides a goat, and you may switch.",
  params = {
    doors = {default = 3, min = 3, max = 100, whole = true, help = "Doors, of which one hides the car"},
    switch = {default = true, help = "Whether you switch, to any other closed door"},
  },
  metrics = {win = {help = "You get the car", chance = true}},
}

-- Any door but these two, which may be the same.
local function other_door(t, one, other)
  local weights = {}
  for door = 1, t.params.doors do
    weights[door] = (door == one or door == other) and 0 or 1
  end
  return t:pick(weights)
end

function game.step(_, t)
  local car, picked = t:roll(t.params.doors), 1
  local opened = other_door(t, car, picked)
  if t.params.switch then picked = other_door(t, picked, opened) end
  t:say(("The host opens door %d. You take door %d, and the car is behind door %d."):format(opened, picked, car))
  if picked == car then t:add("win", 1) end
  return true
end

return game
