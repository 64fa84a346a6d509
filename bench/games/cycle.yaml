game: janken_match
params: {seats: ../../scripts/bots/janken/cycle.lua}
trials: 1000
