description: A Lua game with loops, whose distribution is in floating point
game: craps.lua
distribution: [throws]
method: both
trials: 301
