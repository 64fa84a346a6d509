game: dice
sweep: {roll: [3d6, 4d6kh3, 2d8!]}
trials: 10000
method: both
distribution: [total]
