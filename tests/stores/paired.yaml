description: A Lua game, compared, with a distribution and exact answers
game: die.lua
cases: {coin: {sides: 2}, certain: {sides: 1}}
compare: {label: certain}
distribution: [throws]
method: both
trials: 100
