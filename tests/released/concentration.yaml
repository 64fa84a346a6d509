description: Each of the four kernels, the rules, and the solvers
game: concentration
params: {ranks: 4}
cases:
  bytes: {players: 3}
  wide: {shuffle: naive_swap}
  forgetful: {seats: [forgetful, perfect]}
  single: {seats: [forgetful, random], extra_turn: false}
  optimal: {seats: optimal}
metrics: [win, lead, turns, lucky]
method: both
trials: 9001
