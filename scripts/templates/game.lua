-- A game for oddsmith. Save it as mygame.lua, and then:
--   oddsmith review mygame.lua                                       -- what is wrong with its design?
--   oddsmith play mygame.lua --against optimal
--   oddsmith new mygame.lua > mine.yaml && oddsmith run mine.yaml    -- a question of your own
local game = {
  description = "Take turns to throw one die or two. The first to hit the goal wins, and a throw past it is lost.",
  players = 2, -- leave this out if there is nothing but chance
  open = true, -- nothing is hidden from the players
  -- Defaults, which an experiment can set or sweep.
  params = {
    goal = {default = 15, min = 1, whole = true, help = "The total to reach"},
  },
  -- What to measure, beside who wins. A metric's value is its mean over the trials.
  metrics = {
    turns = "Turns in a game",
  },
}

-- The first state: numbers, text, booleans and tables of those. It is given the parameters.
-- Keep in it only what the future depends on. Fewer different states solve faster.
function game.start()
  return {seat = 1, scores = {0, 0}}
end

-- One step changes `state`, and nothing else. It returns true when the game is over.
-- Chance comes from t: t:roll(6), t:roll("2d6 + 1"), t:chance(0.3), t:pick{hit = 3, miss = 1} or t:take(deck).
function game.step(state, t)
  local seat, scores = state.seat, state.scores
  local dice = t:ask(seat, {"one", "two"}, {scores = scores}) -- who chooses, from what, and what they see
  local total = scores[seat] + t:roll(dice == "one" and "d6" or "2d6")
  if total <= t.params.goal then scores[seat] = total end
  t:add("turns", 1)
  t:say("Seat " .. seat .. " has " .. scores[seat] .. ".") -- for `replay` and `play`
  if total == t.params.goal then
    t:win(seat)
    return true
  end
  state.seat = 3 - seat
end

return game
