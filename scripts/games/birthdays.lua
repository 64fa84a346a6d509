local game = {
  description = "People enter a room one by one. Do two share a birthday?",
  params = {
    people = {default = 23, min = 1, whole = true, help = "People in the room"},
    days = {default = 365, min = 1, whole = true, help = "Days in a year, all equally likely"},
  },
  metrics = {shared = {help = "Some two share a birthday", chance = true}},
}

-- Which days are taken does not matter, only how many. That makes 23 states, where the days would make 10^36.
function game.start() return {taken = 0} end

function game.step(state, t)
  if t:chance(state.taken, t.params.days) then
    t:say(("Person %d shares a birthday."):format(state.taken + 1))
    t:add("shared", 1)
    return true
  end
  state.taken = state.taken + 1
  return state.taken == t.params.people
end

return game
