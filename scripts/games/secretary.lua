local game = {
  description = "The secretary problem: meet the candidates one by one, and hire the best. Nobody is called back.",
  players = 1,
  open = true,
  params = {candidates = {default = 100, min = 1, whole = true, help = "Candidates, who come in a random order"}},
}

function game.start() return {seen = 0} end

-- Only a candidate who is the best so far can be the best of all.
function game.step(state, t)
  local seen, candidates = state.seen + 1, t.params.candidates
  state.seen = seen
  if t:roll(seen) == 1 then
    t:say("Candidate " .. seen .. " is the best so far.")
    if t:ask(1, {"hire", "pass"}, {candidate = seen}) == "hire" then
      if t:chance(seen / candidates) then t:win(1) end
      return true
    end
  end
  return seen == candidates
end

return game
