-- Quantum gomoku: weighs what a stone does for both colours, and observes whenever the odds are good.
--
-- An observation that finds no line costs only itself. So this bot does not wait for a likely win, as greedy does:
-- it takes a small chance early, as long as its chance of losing is smaller still.
local bot = {
  options = {
    growth = 5,   -- how much more a place for a line is worth with each stone in it
    odds = 1.5,   -- it observes when winning is this many times as likely as losing,
    least = 0.1,  -- and at least this likely
  },
}

local DIRECTIONS = {{1, 0}, {0, 1}, {1, 1}, {1, -1}}

local seat, size, line, options
local own = {}               -- by cell: its stone's chance of this bot's colour; nil while it is empty
local build, block = {}, {}  -- by cell: what the places through it are worth to this bot, and to the other
local near = {}              -- the cells that share a place with some stone

function bot.start(setup)
  seat, size, line, options = setup.seat, setup.params.size, setup.params.line, setup.options
end

local function inside(x, y)
  return x >= 0 and x < size and y >= 0 and y < size
end

local function own_chance(black)
  return seat == 1 and black or 1 - black
end

-- A place for a line is worth the chance that its stones are all of a colour, shrunk for each empty cell. This adds
-- that worth to its cells, or takes it away again.
local function credit(first, step, sign)
  local last = first + (line - 1) * step
  local mine, theirs, empty = sign, sign, 0
  for cell = first, last, step do
    local chance = own[cell]
    if chance then
      mine, theirs = mine * chance, theirs * (1 - chance)
    else
      empty = empty + 1
    end
  end
  if empty == line then return end
  local weight = options.growth ^ -empty
  for cell = first, last, step do
    if not build[cell] then near[#near + 1], build[cell], block[cell] = cell, 0, 0 end
    build[cell], block[cell] = build[cell] + mine * weight, block[cell] + theirs * weight
  end
end

local function credit_places(x, y, sign)
  for _, direction in ipairs(DIRECTIONS) do
    local dx, dy = direction[1], direction[2]
    for back = 0, line - 1 do
      local x0, y0 = x - back * dx, y - back * dy
      if inside(x0, y0) and inside(x0 + (line - 1) * dx, y0 + (line - 1) * dy) then
        credit(y0 * size + x0, dy * size + dx, sign)
      end
    end
  end
end

function bot.see(event)
  if event.kind ~= "place" or line == 1 then return end
  credit_places(event.x, event.y, -1)
  own[event.y * size + event.x] = own_chance(event.chance)
  credit_places(event.x, event.y, 1)
end

-- A stone multiplies a place's worth by growth and by its chance. So a weak stone can even help the line it blocks.
local function best_cell(view)
  local chance = own_chance(view.stone)
  local builds = chance * options.growth - 1
  local blocks = 1 - (1 - chance) * options.growth
  local best, most = nil, -math.huge
  for _, cell in ipairs(near) do
    if not own[cell] then
      -- A little noise keeps it from playing the same game every time.
      local gain = (builds * build[cell] + blocks * block[cell]) * (1 + math.random() / 50)
      if gain > most then best, most = cell, gain end
    end
  end
  return best or view.legal[(#view.legal + 1) // 2]
end

function bot.choose(view)
  if view.ask == "place" then return best_cell(view) end
  return view.win >= options.least and view.win >= options.odds * view.lose and 1 or 0
end

return bot
