local game = {
  description = "Throw five dice, keep the commonest face, and throw the rest again.",
  params = {throws = {default = 3, min = 1, whole = true, help = "Throws allowed"}},
  metrics = {five = {help = "Ends with five of a kind", chance = true}},
}

local DICE, SIDES = 5, 6

-- Faces are alike, so the kept dice can always be called ones.
function game.start() return {kept = 0, throws = 0} end

function game.step(state, t)
  local counts = {state.kept, 0, 0, 0, 0, 0}
  for _, face in ipairs(t:dice(DICE - state.kept, SIDES)) do
    counts[face] = counts[face] + 1
  end
  state.kept = math.max(table.unpack(counts))
  state.throws = state.throws + 1
  t:say(("Throw %d leaves %d of a kind."):format(state.throws, state.kept))

  if state.kept == DICE then t:add("five", 1) end
  return state.kept == DICE or state.throws == t.params.throws
end

return game
