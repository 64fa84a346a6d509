local game = {
  description = "Snakes and ladders, from 0 to exactly 100. A throw that overshoots is lost.",
  params = {players = {default = 1, min = 1, max = 8, whole = true, help = "Players, who throw in turn"}},
  metrics = {throws = "Throws in a game, by all players"},
}

local GOAL = 100
local JUMPS = {
  [1] = 38, [4] = 14, [9] = 31, [21] = 42, [28] = 84, [36] = 44, [51] = 67, [71] = 91, [80] = 100,
  [16] = 6, [47] = 26, [49] = 11, [56] = 53, [62] = 19, [64] = 60, [87] = 24, [93] = 73, [95] = 75, [98] = 78,
}

-- The state lists each seat's square.
function game.start(params)
  local state = {mover = 1}
  for seat = 1, params.players do state[seat] = 0 end
  return state
end

function game.step(state, t)
  local seat = state.mover
  local square = state[seat] + t:roll(6)
  t:add("throws", 1)
  if square <= GOAL then state[seat] = JUMPS[square] or square end
  if state[seat] == GOAL then
    t:win(seat)
    return true
  end
  state.mover = seat % #state + 1
end

return game
