game: dice_lottery
method: exact
sweep: {people: [134, 135]}
metrics: [win]
