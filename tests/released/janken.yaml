description: The ring and the general kernel, and answers in fractions and in floating point
game: janken
cases:
  ring: {players: 6}
  circle: {players: 5, hands: 7, step: 100deg}
  crowd: {players: 101, hands: 2}
metrics: [rounds, first_round_tie, cycles]
method: both
trials: 5001
seed: 7
