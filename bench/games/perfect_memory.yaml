game: concentration
params: {seats: ../../scripts/bots/concentration/perfect_memory.lua}
trials: 1000
