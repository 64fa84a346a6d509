game: speed
params: {seats: ../../scripts/bots/speed/blocker.lua}
trials: 1000
