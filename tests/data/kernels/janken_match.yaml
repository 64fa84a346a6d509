game: janken_match
trials: 501
cases:
  random: {throws: 100}
  weighted: {hands: 7, seats: [equilibrium, random], first_to: 10}
