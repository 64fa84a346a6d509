-- Noughts and crosses at random, on a board that is one string.
local LINES = {}
for line in ("123 456 789 147 258 369 159 357"):gmatch("%d+") do
  LINES[#LINES + 1] = "^" .. ("123456789"):gsub(".", function(cell) return line:find(cell, 1, true) and "@" or "." end)
end
local GLYPHS = {x = "✗", o = "○", ["-"] = "·"}

local game = {metrics = {ending = {help = "How it ends", item = "ending"}, checksum = "A digest of the last board"}}

function game.start() return {board = string.rep("-", 9), mark = "x"} end

local function has_line(board, mark)
  for _, line in ipairs(LINES) do
    if board:match((line:gsub("@", mark))) then return true end
  end
end

local function digest(board)
  local sum = tonumber((board:gsub(".", {x = "a", o = "b", ["-"] = "0"})), 16) % 251
  local picture = board:gsub(".", GLYPHS)
  for _, code in utf8.codes(picture) do sum = sum + code % 7 end
  for glyph in picture:gmatch(utf8.charpattern) do sum = sum + utf8.codepoint(glyph) % 3 end
  sum = sum + utf8.len(picture:sub(1, utf8.offset(picture, 4) - 1)) + tonumber(("0x%02X"):format(sum % 256))
  return sum + #("%q %5.1f %-3s|"):format(board, sum / 3, board:upper():reverse():sub(-2))
end

function game.step(state, t)
  local free = {}
  for place in state.board:gmatch("()%-") do free[#free + 1] = place end
  local place, mark = t:take(free), state.mark
  state.board = state.board:sub(1, place - 1) .. mark .. state.board:sub(place + 1)
  state.mark = mark == "x" and "o" or "x"
  t:say((state.board:gsub("...", "%0\n")))
  local won = has_line(state.board, mark)
  if not won and #free > 0 then return false end
  t:add("ending", 1, won and ("%s after %d"):format(mark, select(2, state.board:gsub("%a", ""))) or "draw")
  t:add("checksum", digest(state.board))
  return true
end

return game
