local game = {
  description = "Craps, betting on the pass line.",
  metrics = {
    win = {help = "The bet wins", chance = true},
    throws = "Throws until the bet is decided",
  },
}

function game.step(state, t)
  local total = t:roll(6) + t:roll(6)
  t:add("throws", 1)
  t:say("The dice show " .. total .. ".")

  local won, lost
  if state.point then
    won, lost = total == state.point, total == 7
  else
    won, lost = total == 7 or total == 11, total == 2 or total == 3 or total == 12
    state.point = total
  end
  if won then t:add("win", 1) end
  return won or lost
end

return game
