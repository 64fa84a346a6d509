game: janken_match
params: {seats: second_guess.lua}
trials: 1000
