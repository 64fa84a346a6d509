description: A Lua bot that sees events
game: concentration
params: {ranks: 5, seats: [last_cards.lua, forgetful]}
metrics: [win, moves]
trials: 101
