-- Each piece runs from square 0, off the board, to square 15, which is home. Both players use squares 5 to 12, and a
-- piece that is landed on there starts again. A rosette gives another throw, and a piece on it is safe.
local game = {
  description = "The Royal Game of Ur: a race for two, with four dice that each show 0 or 1.",
  players = 2,
  open = true,
  params = {pieces = {default = 7, min = 1, max = 7, whole = true, help = "Pieces that each player must bring home"}},
  metrics = {throws = "Throws in a game, by both players"},
}

local HOME = 15
local ROSETTES = {[4] = true, [8] = true, [14] = true}

-- Each player's squares are in ascending order.
function game.start(params)
  local squares = {{}, {}}
  for piece = 1, params.pieces do squares[1][piece], squares[2][piece] = 0, 0 end
  return {mover = 1, squares = squares}
end

local function piece_on(squares, square)
  for piece, held in ipairs(squares) do
    if held == square then return piece end
  end
end

local function rival_on(theirs, square) return square >= 5 and square <= 12 and piece_on(theirs, square) end

local function move(squares, piece, square)
  squares[piece] = square
  table.sort(squares)
end

-- The squares from which a piece can go on.
local function list_moves(mine, theirs, throw)
  local moves = {}
  for _, from in ipairs(mine) do
    local to = from + throw
    local is_free = to == HOME or to < HOME and not piece_on(mine, to) and not (ROSETTES[to] and rival_on(theirs, to))
    if is_free and throw > 0 and from ~= moves[#moves] then moves[#moves + 1] = from end
  end
  return moves
end

-- One throw.
function game.step(state, t)
  local seat, throw = state.mover, t:pick{1, 4, 6, 4, 1} - 1
  local mine, theirs = state.squares[seat], state.squares[3 - seat]
  local moves = list_moves(mine, theirs, throw)
  t:add("throws", 1)
  t:say("Seat " .. seat .. " throws " .. throw .. ".")
  state.mover = 3 - seat
  if #moves == 0 then return false end

  local from = moves[1]
  if #moves > 1 then from = t:ask(seat, moves, {ask = "Move from", mine = mine, theirs = theirs, throw = throw}) end
  local to = from + throw
  t:say("It moves from " .. from .. " to " .. to .. ".")
  move(mine, piece_on(mine, from), to)
  local hit = rival_on(theirs, to)
  if hit then move(theirs, hit, 0) end
  if ROSETTES[to] then state.mover = seat end

  if mine[1] == HOME then t:win(seat) end
  return mine[1] == HOME
end

return game
