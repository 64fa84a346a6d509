local game = {
  description = "The wheel of The Price Is Right: spin once or twice, and come nearest to 100 without going over.",
  open = true,
  params = {players = {default = 3, min = 2, max = 6, whole = true, help = "Players, who spin in turn"}},
}

local function spin(t) return 5 * t:roll(20) end

function game.start() return {seat = 1, best = 0, leaders = {}} end

-- One player's turn. Those who tie share the win, and the last player wins if all the others have gone over.
function game.step(state, t)
  local seat, score = state.seat, spin(t)
  local is_last = seat == t.params.players
  local has_won = is_last and state.best == 0
  local view = {score = score, best = state.best, leaders = #state.leaders}
  if not has_won and t:ask(seat, {"stay", "spin"}, view) == "spin" then score = score + spin(t) end
  t:say(("Seat %d has %d."):format(seat, score))

  if score <= 100 and score > state.best then state.best, state.leaders = score, {} end
  if score == state.best then table.insert(state.leaders, seat) end
  if is_last then t:win(table.unpack(state.leaders)) end
  state.seat = seat + 1
  return is_last
end

return game
