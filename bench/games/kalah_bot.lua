-- Alpha-beta search, deeper and deeper, until an error says that it has looked at enough positions.
local bot = {options = {positions = 60}}
local ENOUGH = {}
local allowed, visited

function bot.start(setup) allowed = setup.options.positions end

-- Gives the next board as its mover sees it, and whether that is the same player.
local function sow(before, pit)
  local board = {table.unpack(before)}
  local seeds = board[pit]
  board[pit] = 0
  while seeds > 0 do
    pit, seeds = pit % 13 + 1, seeds - 1
    board[pit] = board[pit] + 1
  end
  if pit == 7 then return board, true end
  if pit < 7 and board[pit] == 1 and board[14 - pit] > 0 then
    board[7], board[pit], board[14 - pit] = board[7] + board[14 - pit] + 1, 0, 0
  end
  return table.move(board, 1, 7, 8, table.move(board, 8, 14, 1, {})), false
end

local function moves_from(board)
  local moves = {}
  for pit = 1, 6 do
    if board[pit] > 0 then
      local after, again = sow(board, pit)
      table.insert(moves, {pit = pit, board = after, again = again, promise = again and 100 or after[14]})
    end
  end
  table.sort(moves, function(a, b) return a.promise > b.promise end)
  return moves
end

local function search(board, depth, alpha, beta)
  visited = visited + 1
  if visited > allowed then error(ENOUGH) end
  local moves = depth > 0 and moves_from(board)
  if not moves or #moves == 0 then return board[7] - board[14] end

  local best
  for _, move in ipairs(moves) do
    local value
    if move.again then
      value = search(move.board, depth - 1, alpha, beta)
    else
      value = -search(move.board, depth - 1, -beta, -alpha)
    end
    if value > alpha then alpha, best = value, move.pit end
    if alpha >= beta then break end
  end
  return alpha, best
end

function bot.choose(view)
  local choice = view.legal[1]
  visited = 0
  for depth = 1, 8 do
    local finished, result, pit = pcall(search, view.board, depth, -math.huge, math.huge)
    if not finished then
      assert(result == ENOUGH, result)
      break
    end
    choice = pit
  end
  return choice
end

return bot
