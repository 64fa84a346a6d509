game: janken
trials: 2001
cases:
  ring: {players: 10}
  large group: {players: 14}
  circle: {players: 10, hands: 30}
  twins: {players: 5, hands: 8, step: 90deg}
