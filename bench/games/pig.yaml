game: ../../tests/released/pig.lua
params: {seats: ../../tests/released/hold_at.lua}
trials: 1000
