game: janken_match
params: {seats: ../../tests/released/second_guess.lua}
trials: 1000
