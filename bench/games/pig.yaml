game: pig.lua
params: {seats: hold_at.lua}
trials: 1000
