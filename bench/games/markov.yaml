game: janken_match
params: {seats: markov.lua}
trials: 1000
