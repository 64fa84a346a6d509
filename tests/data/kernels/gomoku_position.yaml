game: gomoku_position
trials: 20001
cases:
  five: {line: 5}
  other lines: {line: 4}
