game: kalah.lua
params: {seats: kalah_bot.lua}
trials: 1000
