-- In the style of classes: metatables, inheritance, methods and operators.
local game = {
  description = "A party of three clears a dungeon room by room, or falls.",
  params = {rooms = {default = 4, min = 1, whole = true, help = "Rooms to clear"}},
  metrics = {cleared = {help = "The party gets through", chance = true}, rounds = "Rounds of combat"},
}

local function class(parent)
  local new = setmetatable({}, {
    __index = parent,
    __call = function(self, ...)
      local object = setmetatable({}, self)
      object:init(...)
      return object
    end,
  })
  new.__index = new
  return new
end

local Dice = class()
function Dice:init(count, sides, bonus) self.count, self.sides, self.bonus = count, sides, bonus or 0 end
function Dice:__add(bonus) return Dice(self.count, self.sides, self.bonus + bonus) end
function Dice:roll(t)
  local total = self.bonus
  for _ = 1, self.count do total = total + t:roll(self.sides) end
  return total
end

local Creature = class()
Creature.armour, Creature.weapon = 11, Dice(1, 6)
function Creature:init(name, health) self.name, self.health, self.most = name, health, health end
function Creature:alive() return self.health > 0 end
function Creature:hurt(damage) self.health = math.max(0, self.health - damage) end
function Creature:heal(amount) self.health = math.min(self.most, self.health + amount) end
function Creature:damage(t) return self.weapon:roll(t) end
function Creature:act(t, _, foes)
  local target = foes:weakest()
  if t:roll(20) < target.armour then return end
  target:hurt(self:damage(t))
  t:say(self.name .. " hits " .. target.name .. ".")
end

local Knight = class(Creature)
Knight.armour, Knight.weapon = 15, Dice(1, 10) + 1
function Knight:damage(t)
  local weapon = self.health < self.most / 2 and self.weapon + 3 or self.weapon
  return weapon:roll(t)
end

local Mage = class(Creature)
function Mage:init(name, health, spells)
  Creature.init(self, name, health)
  self.spells = spells
end
function Mage:act(t, friends, foes)
  if self.spells == 0 or not self:cast(t, friends, foes) then return Creature.act(self, t, friends, foes) end
  self.spells = self.spells - 1
end
function Mage.cast(_, t, _, foes)
  if #foes < 3 then return false end
  for _, foe in ipairs(foes.members) do foe:hurt(Dice(2, 4):roll(t)) end
  return true
end

local Priest = class(Mage)
function Priest.cast(_, t, friends)
  local friend = friends:weakest()
  if friend.health > friend.most // 2 then return false end
  friend:heal(Dice(2, 6, 2):roll(t))
  return true
end

local Troll = class(Creature)
Troll.weapon = Dice(2, 6)
function Troll:act(...)
  self:heal(2)
  Creature.act(self, ...)
end

local Side = class()
function Side:init(...) self.members = {...} end
function Side:__len()
  local standing = 0
  for _, member in ipairs(self.members) do standing = standing + (member:alive() and 1 or 0) end
  return standing
end
function Side:weakest()
  local weakest
  for _, member in ipairs(self.members) do
    if member:alive() and (not weakest or member.health < weakest.health) then weakest = member end
  end
  return weakest
end
function Side:attack(t, foes)
  for _, member in ipairs(self.members) do
    if member:alive() and #foes > 0 then member:act(t, self, foes) end
  end
end

function game.step(_, t)
  local party = Side(Knight("The knight", 30), Mage("The mage", 16, 2), Priest("The priest", 20, 4))
  for room = 1, t.params.rooms do
    local monsters = room == t.params.rooms and Side(Troll("the troll", 30)) or Side()
    for _ = 1, t:roll(3) do table.insert(monsters.members, Creature("a goblin", 4 + t:roll(6))) end
    while #party > 0 and #monsters > 0 do
      party:attack(t, monsters)
      monsters:attack(t, party)
      t:add("rounds", 1)
    end
  end
  t:add("cleared", #party > 0)
  return true
end

return game
