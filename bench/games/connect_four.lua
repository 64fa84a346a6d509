-- In the style of text: the board is strings, and lines are found with patterns.
local game = {
  description = "Connect Four, in which one disc in ten slips into the next column.",
  players = 2,
  params = {slip = {default = 0.1, min = 0, max = 1, help = "Chance that a disc slips"}},
  metrics = {moves = "Discs dropped", diagonal = {help = "Won on a diagonal", chance = true}},
}

local WIDTH, HEIGHT, MARKS = 7, 6, "xo"
-- In the joined board, the cells between one disc of a line and the next.
local GAPS = {up = 0, across = HEIGHT, rising = HEIGHT + 1, falling = HEIGHT - 1}

-- Each column is a string, from the bottom up.
function game.start()
  local columns = {}
  for column = 1, WIDTH do columns[column] = string.rep("_", HEIGHT) end
  return {columns = columns, mover = 1}
end

local function line_of(columns, mark)
  local board = table.concat(columns, "|")
  for direction, gap in pairs(GAPS) do
    if board:find(mark:rep(4, ("."):rep(gap))) then return direction end
  end
end

local function picture(columns)
  local rows = {}
  for row = HEIGHT, 1, -1 do
    local line = ""
    for _, column in ipairs(columns) do line = line .. column:sub(row, row) end
    rows[#rows + 1] = line:upper():gsub("_", ".")
  end
  return table.concat(rows, " / ")
end

function game.step(state, t)
  local columns, seat, open = state.columns, state.mover, {}
  for number, column in ipairs(columns) do
    if column:sub(-1) == "_" then open[#open + 1] = number end
  end
  if #open == 0 then
    t:win(1, 2)
    return true
  end

  local mark = MARKS:sub(seat, seat)
  local chosen = t:ask(seat, open, {ask = "drop", mark = mark, board = table.concat(columns, " ")})
  local beside = chosen % WIDTH + 1
  if t:chance(t.params.slip) and columns[beside]:find("_", 1, true) then chosen = beside end
  columns[chosen] = columns[chosen]:gsub("_", mark, 1)
  t:add("moves", 1)
  t:say(string.format("%s drops in column %d: %s", mark, chosen, picture(columns)))

  local direction = line_of(columns, mark)
  if direction then
    t:add("diagonal", direction:match("ing$") ~= nil)
    t:win(seat)
    return true
  end
  state.mover = 3 - seat
end

return game
