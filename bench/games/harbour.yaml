game: ../../scripts/games/harbour.lua
params: {seats: ../../scripts/bots/harbour/shopper.lua}
trials: 1000
