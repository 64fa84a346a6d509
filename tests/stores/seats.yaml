description: A tournament, with kept trials and a report
game: concentration
bots:
  me: {use: forgetful, recall: 0.5}
params: {ranks: 2, copies: 2}
tournament: [me, perfect]
metrics: [win]
keep: 2
trials: 200
report:
  - {title: Scores, sql: "SELECT bot, score FROM standings", chart: bar, x: bot, y: score}
