game: janken_match
params: {seats: ../../scripts/bots/janken/beat_last.lua}
trials: 1000
