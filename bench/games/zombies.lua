-- A long game that changes nothing in place: every turn makes its world anew, in tens of thousands of tables a game.
local game = {
  description = "Zombies and people wander a town that wraps around. Who meets a zombie fights it, and may be bitten.",
  params = {
    people = {default = 40, min = 1, whole = true, help = "People at the start"},
    size = {default = 16, min = 2, whole = true, help = "Width of the town"},
    turns = {default = 300, min = 1, whole = true, help = "Turns until help arrives"},
  },
  metrics = {turns = "Turns in a game", survivors = "People left at the end"},
}

local STEPS = {{x = 1, y = 0}, {x = -1, y = 0}, {x = 0, y = 1}, {x = 0, y = -1}, {x = 0, y = 0}}

local function map(list, change)
  local result = {}
  for index, value in ipairs(list) do result[index] = change(value) end
  return result
end

local function filter(list, wanted)
  local result = {}
  for _, value in ipairs(list) do
    if wanted(value) then result[#result + 1] = value end
  end
  return result
end

local function moved(place, step, size) return {x = (place.x + step.x) % size, y = (place.y + step.y) % size} end
local function is_zombie(walker) return walker.kind == "zombie" end
local function is_person(walker) return walker.kind == "person" end

local function by_square(walkers, size)
  local squares = {}
  for _, walker in ipairs(walkers) do
    local key = walker.place.y * size + walker.place.x
    squares[key] = squares[key] or {}
    table.insert(squares[key], walker)
  end
  return squares
end

-- Gives those who walk on from one square.
local function meet(crowd, t)
  if #crowd == 1 then return crowd end
  local people, zombies = filter(crowd, is_person), filter(crowd, is_zombie)
  if #people == 0 or #zombies == 0 or t:chance(1, 2) then return crowd end
  if t:roll(6) + #people > 5 + #zombies then return people end
  return map(crowd, function(walker) return {kind = "zombie", place = {x = walker.place.x, y = walker.place.y}} end)
end

function game.start(params)
  local walkers = {}
  for number = 1, params.people + 3 do
    local place = {x = number * 7 % params.size, y = number * 3 // 5 % params.size}
    walkers[number] = {kind = number <= 3 and "zombie" or "person", place = place}
  end
  return {walkers = walkers, turn = 0}
end

function game.step(state, t)
  local size = t.params.size
  local walkers = map(state.walkers, function(walker)
    return {kind = walker.kind, place = moved(walker.place, STEPS[t:roll(#STEPS)], size)}
  end)
  state.walkers, state.turn = {}, state.turn + 1
  for _, crowd in pairs(by_square(walkers, size)) do
    for _, walker in ipairs(meet(crowd, t)) do table.insert(state.walkers, walker) end
  end
  t:add("turns", 1)

  local people = #filter(state.walkers, is_person)
  if people == 0 or people == #state.walkers or state.turn == t.params.turns then
    t:add("survivors", people)
    return true
  end
end

return game
