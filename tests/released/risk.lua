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

-- The two sides throw in steps of their own. Throwing in one would be 56 × 21 outcomes of every state, but the
-- attacker's 56 throws have only 21 different best pairs, which the solver merges in between.
function game.step(state, t)
  if not state.best then
    local attack = t:dice(min(state.attackers, 3), 6)
    state.best, state.second = attack[1], attack[2]
    return false
  end

  local attackers, defenders = state.attackers, state.defenders
  local defence = t:dice(min(defenders, 2), 6)
  if state.best > defence[1] then defenders = defenders - 1 else attackers = attackers - 1 end
  if state.second and defence[2] then
    if state.second > defence[2] then defenders = defenders - 1 else attackers = attackers - 1 end
  end
  state.attackers, state.defenders, state.best, state.second = attackers, defenders, nil, nil

  if defenders == 0 then
    t:add("win", 1)
    t:add("survivors", attackers)
  end
  return attackers == 0 or defenders == 0
end

return game
