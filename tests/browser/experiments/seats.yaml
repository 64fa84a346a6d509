game: concentration
sweep: {players: 2..10, ranks: 6..13}
trials: 2000
metrics: [win]
