game: ../../tests/released/snakes_and_ladders.lua
params: {players: 2}
trials: 1000
