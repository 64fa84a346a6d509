game: janken_match
params: {seats: ../../scripts/bots/janken/frequency.lua}
trials: 1000
