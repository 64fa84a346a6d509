return {
  description = "Throw a die until the total reaches the goal.",
  params = {goal = 30},
  metrics = {throws = "Throws in a game", finish = {help = "Ends on this total", chance = true, item = "total"}},
  start = function() return {total = 0} end,
  step = function(state, t)
    state.total = state.total + t:roll(6)
    t:add("throws", 1)
    if state.total < t.params.goal then return false end
    t:add("finish", 1, state.total)
    return true
  end,
}
