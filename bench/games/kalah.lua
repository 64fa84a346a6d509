-- A small game for a bot that searches; nearly all the time goes to kalah_bot.lua.
local game = {
  description = "Kalah, from pits that are filled by dice.",
  players = 2,
  metrics = {moves = "Moves in a game", margin = "Seeds by which the first player leads at the end"},
}

-- The board is seen from the mover's side: pits 1 to 6, their store, the other's pits, and the other's store.
local STORE, THEIR_STORE = 7, 14

local function turned(board)
  local other = {}
  for pit = 1, 14 do other[pit] = board[(pit + 6) % 14 + 1] end
  return other
end

local function seeds_in(board, first, last)
  local seeds = 0
  for pit = first, last do seeds = seeds + board[pit] end
  return seeds
end

function game.start() return {mover = 1} end

function game.step(state, t)
  if not state.board then
    state.board = {}
    for pit = 1, STORE do state.board[pit] = pit == STORE and 0 or 1 + t:roll(4) end
    table.move(state.board, 1, STORE, STORE + 1)
  end

  local board, legal = state.board, {}
  for pit = 1, 6 do
    if board[pit] > 0 then legal[#legal + 1] = pit end
  end
  local pit = t:ask(state.mover, legal, {ask = "sow", board = board})
  local seeds = board[pit]
  board[pit] = 0
  for _ = 1, seeds do
    pit = pit % 13 + 1
    board[pit] = board[pit] + 1
  end
  if pit < STORE and board[pit] == 1 and board[14 - pit] > 0 then
    board[STORE], board[pit], board[14 - pit] = board[STORE] + board[14 - pit] + 1, 0, 0
  end
  t:add("moves", 1)

  if seeds_in(board, 1, 6) == 0 or seeds_in(board, 8, 13) == 0 then
    local lead = seeds_in(board, 1, STORE) - seeds_in(board, 8, THEIR_STORE)
    if state.mover == 2 then lead = -lead end
    t:add("margin", lead)
    if lead == 0 then t:win(1, 2) else t:win(lead > 0 and 1 or 2) end
    return true
  end
  if pit ~= STORE then state.board, state.mover = turned(board), 3 - state.mover end
end

return game
