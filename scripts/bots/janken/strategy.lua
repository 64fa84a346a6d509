-- A module that the janken bots share.
local strategy = {}

-- Draws a hand from a list of each hand's chance, such as setup.equilibrium.
function strategy.draw(chances)
  local left, hand = math.random(), nil
  for other, share in ipairs(chances) do
    if share > 0 and left >= 0 then hand, left = other, left - share end
  end
  return hand
end

return strategy
