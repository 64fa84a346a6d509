description: How long does a group take to pick one winner by rock, paper, scissors?
game: janken
sweep:
  players: 2..30
trials: 2000
method: both
metrics: [rounds, first_round_tie]
expect:
  - {metric: rounds, where: {players: 2}, value: 3/2}
  - {metric: rounds, where: {players: 10}, value: 24.3495977585}
  - {metric: rounds, where: {players: 30}, value: 64201.2387215, within: 1e-6}
  - {metric: first_round_tie, where: {players: 5}, value: 17/27}
report:
  - title: Ten people take 24 rounds
    text: Two people need 1.5 rounds on average, five need 4.5, and twelve already need 51.
    sql: |
      SELECT players, value AS rounds, ci_low, ci_high, method FROM janken_group_size
      WHERE metric = 'rounds' AND players <= 12 ORDER BY players
    chart: line
    x: players
    y: rounds
    low: ci_low
    high: ci_high
  - title: Each further player adds half as much again
    text: >
      A round counts only if one of the three hands is missing, and each player cuts that chance by a third. Twenty
      people need 1,143 rounds. Thirty need 64,201, which at two seconds a round is a day and a half.
    sql: |
      SELECT players, log10(value) AS "rounds, as a power of ten", method FROM janken_group_size
      WHERE metric = 'rounds' ORDER BY players
    chart: line
    x: players
    y: rounds, as a power of ten
