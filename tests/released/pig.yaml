description: A Lua game that asks within a step
game: pig.lua
bots:
  careful: {use: hold_at.lua, points: 10}
  bold: {use: hold_at.lua}
params: {goal: 40}
tournament: [careful, bold, random]
trials: 101
