description: A Lua game that stops at a precision, and is solved
game: risk.lua
sweep:
  attackers: [2, 5]
precision: {metric: win, half_width: 0.02}
method: both
