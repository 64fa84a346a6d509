game: quantum_gomoku
params: {seats: ../../scripts/bots/gomoku/opportunist.lua}
trials: 1000
