local game = {
  description = "Pig: roll as long as you dare, and hold to bank the turn's points. A one loses them.",
  players = 2,
  open = true,
  params = {
    goal = {default = 100, min = 1, whole = true, help = "Points that win"},
    head_start = {default = 0, min = 0, whole = true, help = "Points that the second player starts with"},
  },
  metrics = {turns = "Turns in a game, by both players"},
}

local HOLD, ROLL = 0, 1
local ACTIONS, LABELS = {HOLD, ROLL}, {[HOLD] = "hold", [ROLL] = "roll"}

function game.start(params) return {mover = 1, banked = {0, params.head_start}} end

-- One turn.
function game.step(state, t)
  local seat, banked, points = state.mover, state.banked, 0
  t:add("turns", 1)
  repeat
    local face = t:roll(6)
    points = face == 1 and 0 or points + face
    t:say("Seat " .. seat .. " rolls " .. face .. ".")
  until face == 1 or banked[seat] + points >= t.params.goal or t:ask(seat, ACTIONS, {
    ask = "roll again", labels = LABELS, points = points, mine = banked[seat], theirs = banked[3 - seat],
  }) == HOLD

  banked[seat] = banked[seat] + points
  t:say(("Seat %d banks %d and has %d."):format(seat, points, banked[seat]))
  if banked[seat] >= t.params.goal then
    t:win(seat)
    return true
  end
  state.mover = 3 - seat
end

return game
