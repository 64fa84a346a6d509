game: attacks.lua
trials: 1000
