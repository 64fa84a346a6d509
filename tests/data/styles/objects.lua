-- The state is an object that holds others. They share tables, and point back to it.
local Player = {}
Player.__index = Player

function Player.new(seat, match) return setmetatable({seat = seat, score = 0, match = match}, Player) end

function Player:take_turn(t)
  local bold = t:ask(self.seat, {"safe", "bold"}, {score = self.score, rival = self.rival.score}) == "bold"
  self.score = self.score + (bold and (t:chance(1, 3) and 3 or 0) or t:roll(2) - 1)
  self.match.mover = self.rival
  return self.score >= 3
end

local Match = {}

function Match:play(t)
  local player = self.mover
  if not player:take_turn(t) then return false end
  t:win(player.seat)
  return true
end

local game = {players = 2, open = true}

function game.start()
  local match = setmetatable({}, {__index = Match})
  local first, second = Player.new(1, match), Player.new(2, match)
  first.rival, second.rival = second, first
  match.players, match.mover = {first, second}, first
  return match
end

function game.step(match, t) return match:play(t) end

return game
