-- Each player hides one die. They raise a bid such as "two fours" in turn, until one calls the other a liar. Sixes are
-- wild. The game has 294,883 histories and 24,576 information sets.
local game = {description = "Liar's dice, with one die each.", players = 2}

local LIAR, HIGHEST_BID = 13, 12

function game.step(_, t)
  local dice, seat, bid = {t:roll(6), t:roll(6)}, 1, 0
  while true do
    local actions = {}
    for action = bid + 1, bid == 0 and HIGHEST_BID or LIAR do actions[#actions + 1] = action end
    local action = t:ask(seat, actions, {die = dice[seat], bid = bid})
    if action == LIAR then break end
    seat, bid = 3 - seat, action
  end

  local count, face = (bid - 1) // 6 + 1, (bid - 1) % 6 + 1
  for _, die in ipairs(dice) do
    if die == face or die == 6 then count = count - 1 end
  end
  t:win(count <= 0 and 3 - seat or seat)
  return true
end

return game
