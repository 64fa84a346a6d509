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

local min = math.min

function game.start(params) return {attackers = params.attackers, defenders = params.defenders} end

function game.step(state, t)
  local attackers, defenders = state.attackers, state.defenders
  local attack, defence = t:dice(min(attackers, 3), 6), t:dice(min(defenders, 2), 6)
  for die = 1, min(#attack, #defence) do
    if attack[die] > defence[die] then defenders = defenders - 1 else attackers = attackers - 1 end
  end
  state.attackers, state.defenders = attackers, defenders

  if defenders == 0 then
    t:add("win", 1)
    t:add("survivors", attackers)
  end
  return attackers == 0 or defenders == 0
end

return game
