game: connect_four.lua
params: {seats: connect_four_bot.lua}
trials: 1000
