local game = {
  description = "A battle of Risk, fought to the end. Ties go to the defender.",
  params = {
    attackers = {default = 3, min = 1, whole = true, help = "Armies that attack, without the one that stays behind"},
    defenders = {default = 2, min = 1, whole = true, help = "Armies that defend"},
  },
  metrics = {
    win = {help = "The attacker wins", chance = true},
    survivors = "Attacking armies left at the end",
  },
}

function game.start(params) return {attackers = params.attackers, defenders = params.defenders} end

-- One throw of each side's dice, which are compared highest first.
function game.step(state, t)
  local attack, defence = t:dice(math.min(state.attackers, 3), 6), t:dice(math.min(state.defenders, 2), 6)
  for die = 1, math.min(#attack, #defence) do
    if attack[die] > defence[die] then
      state.defenders = state.defenders - 1
    else
      state.attackers = state.attackers - 1
    end
  end

  if state.defenders == 0 then
    t:add("win", 1)
    t:add("survivors", state.attackers)
  end
  return state.attackers == 0 or state.defenders == 0
end

return game
