description: A tournament of Lua and built-in bots
game: janken_match
bots:
  markov: {use: markov.lua}
  guesser: {use: second_guess.lua}
params: {throws: 20}
tournament: [markov, guesser, constant, equilibrium]
metrics: [win]
trials: 40
