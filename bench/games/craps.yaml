game: craps.lua
trials: 1000
