game: cards.lua
params: {seats: cards_bot.lua}
trials: 1000
