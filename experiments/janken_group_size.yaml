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
  - title: Ten people take {ten} rounds
    text: Two people need {two} rounds on average, five need {five}, and twelve already need {twelve}.
    facts: |
      SELECT round(max(value) FILTER (WHERE players = 2), 1) AS two,
             round(max(value) FILTER (WHERE players = 5), 1) AS five,
             round(max(value) FILTER (WHERE players = 10)) AS ten,
             round(max(value) FILTER (WHERE players = 12)) AS twelve
      FROM janken_group_size WHERE method = 'exact' AND metric = 'rounds'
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
      people need {twenty} rounds. Thirty need {thirty}, which at two seconds a round is {hours} hours.
    facts: |
      SELECT format('%,d', round(max(value) FILTER (WHERE players = 20))) AS twenty,
             format('%,d', round(max(value) FILTER (WHERE players = 30))) AS thirty,
             round(max(value) FILTER (WHERE players = 30) * 2 / 3600) AS hours
      FROM janken_group_size WHERE method = 'exact' AND metric = 'rounds'
    sql: |
      SELECT players, value AS rounds, method FROM janken_group_size
      WHERE metric = 'rounds' ORDER BY players
    chart: line
    x: players
    y: rounds
