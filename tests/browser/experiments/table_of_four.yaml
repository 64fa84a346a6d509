game: concentration
bots:
  absent-minded: {use: forgetful, recall: 0.3}
  sharp: {use: forgetful, recall: 0.9}
params: {players: 4, ranks: 6}
tournament: [absent-minded, perfect, random, sharp]
trials: 300
metrics: [win]
