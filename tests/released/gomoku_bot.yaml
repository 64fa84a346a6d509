description: A Lua bot against greedy
game: quantum_gomoku
params: {size: 7, line: 4, seats: [opportunist.lua, greedy]}
trials: 21
