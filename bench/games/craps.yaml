game: ../../tests/released/craps.lua
trials: 1000
