game: janken
method: exact
sweep: {hands: [3, 5, 9, 30], players: 2..30}
params: {step: 2rad}
metrics: [rounds]
