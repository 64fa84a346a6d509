description: A Lua bot against lookahead
game: speed
params: {seats: [blocker.lua, lookahead], mistakes: 0.1}
trials: 51
