game: concentration
trials: 501
cases:
  bytes: {players: 6}
  large groups: {match: colour, extra_turn: false}
  wide: {ranks: 70}
  dealt as bits: {shuffle: naive_swap}
  dealt as numbers: {ranks: 33, jokers: 6}
  forgetful: {seats: [forgetful, perfect]}
  one at a time: {seats: forgetful, copies: 6}
