game: janken_match
params: {seats: ../../scripts/bots/janken/markov.lua}
trials: 1000
