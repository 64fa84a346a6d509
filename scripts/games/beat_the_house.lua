local game = {
  description = "Throw a d20 up to eight times, and keep one throw. It must beat the house's 4d6.",
  players = 1,
  open = true,
}

function game.step(_, t)
  local face
  for left = 7, 0, -1 do
    face = t:roll(20)
    if left == 0 or t:ask(1, {"keep", "throw"}, {face = face, left = left}) == "keep" then break end
  end
  if face > t:roll("4d6") then t:win(1) end
  return true
end

return game
