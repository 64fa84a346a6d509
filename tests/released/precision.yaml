description: Points that stop at a precision
game: speed
sweep:
  rules: [mod13, classic]
  reaction: [[1, 1.5]]
precision: {metric: win, item: 1, half_width: 0.01}
trials: 1e6
