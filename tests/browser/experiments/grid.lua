-- Two numbers up to 100 are dealt. Keep yours, or swap it for theirs at a price; the higher result is likelier to win.
return {
  players = 1,
  step = function(_, t)
    local mine, theirs = t:roll(100), t:roll(100)
    local kept = t:ask(1, {"stay", "swap"}, {mine = mine, theirs = theirs}) == "stay" and mine or theirs * 0.75
    if t:chance(kept / 100) then t:win(1) end
    return true
  end,
}
