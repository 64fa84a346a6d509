game: poker.lua
trials: 1000
