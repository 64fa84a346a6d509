-- A skirmish written with classes: inheritance, operators, and objects that print themselves.
local function class(parent)
  local new = {}
  new.__index = new
  for key, value in pairs(parent or {}) do
    if key ~= "__index" and key:find("^__") then new[key] = value end
  end
  return setmetatable(new, {
    __index = parent,
    __call = function(self, ...)
      local object = setmetatable({}, self)
      object:init(...)
      return object
    end,
  })
end

local Vector = class()
function Vector:init(x, y) self.x, self.y = x, y end
function Vector.__add(a, b) return Vector(a.x + b.x, a.y + b.y) end
function Vector.__sub(a, b) return Vector(a.x - b.x, a.y - b.y) end
function Vector.__eq(a, b) return a.x == b.x and a.y == b.y end
function Vector:__len() return math.max(math.abs(self.x), math.abs(self.y)) end
function Vector:__tostring() return ("(%d, %d)"):format(self.x, self.y) end

local Unit = class()
function Unit:init(name, place) self.name, self.place, self.health = name, place, 8 end
function Unit.reach() return 1 end
function Unit.damage(_, t) return t:roll("d6") end
function Unit.__lt(a, b) return a.health < b.health end
function Unit:__tostring() return self.name .. " at " .. tostring(self.place) end
function Unit.__concat(a, b) return tostring(a) .. tostring(b) end

local Archer = class(Unit)
function Archer.reach() return 3 end
function Archer:damage(t) return (Unit.damage(self, t) + 1) // 2 end

local function sign(number) return number > 0 and 1 or number < 0 and -1 or 0 end

local game = {metrics = {rounds = "Rounds of the fight", survivor = {help = "Is left standing", item = "unit"}}}

function game.step(_, t)
  local units = {Unit("knight", Vector(0, 0)), Archer("archer", Vector(t:roll(8), 7)), Unit("ogre", Vector(7, 0))}
  local hits = setmetatable({}, {__index = function() return 0 end})
  while #units > 1 do
    t:add("rounds", 1)
    local unit = t:take(units)
    table.sort(units)
    local target = units[1]
    local way = target.place - unit.place
    if #way <= unit:reach() then
      target.health, hits[unit] = target.health - unit:damage(t), hits[unit] + 1
      t:say("Round over: " .. unit .. " hits " .. target .. ", " .. hits[unit] .. " times now")
    elseif unit.place + way == target.place then
      unit.place = unit.place + Vector(sign(way.x), sign(way.y))
      t:say(string.format("%s moves", unit))
    end
    if target.health <= 0 then table.remove(units, 1) end
    units[#units + 1] = unit
  end
  t:add("survivor", 1, units[1].name)
  return true
end

return game
