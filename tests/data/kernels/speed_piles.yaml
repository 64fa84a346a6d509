game: speed_piles
trials: 2001
cases:
  any piles: {rules: mod13}
  one pile: {rules: classic, a: 3}
