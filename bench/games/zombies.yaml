game: zombies.lua
trials: 1000
