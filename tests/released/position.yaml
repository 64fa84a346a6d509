description: A kernel in bits, and the model counter
game: gomoku_position
method: both
trials: 10001
