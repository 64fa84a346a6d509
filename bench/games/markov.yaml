game: janken_match
params: {seats: ../../tests/released/markov.lua}
trials: 1000
