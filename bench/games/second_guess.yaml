game: janken_match
params: {seats: ../../scripts/bots/janken/second_guess.lua}
trials: 1000
