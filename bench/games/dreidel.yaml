game: dreidel.lua
trials: 1000
