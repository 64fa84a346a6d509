description: How sure of a line should a player of quantum gomoku be before observing?
game: quantum_gomoku
bots:
  me: {use: greedy}
sweep:
  me.threshold: {from: 0.05, to: 0.75, step: 0.1}
cases:
  as black: {seats: [me, greedy]}
  as white: {seats: [greedy, me]}
trials: 2000
metrics: [win]
expect:
  - {metric: win, item: 1, where: {label: as black, me.threshold: 0.15}, value: 0.61, within: 0.02}
  - {metric: win, item: 2, where: {label: as white, me.threshold: 0.25}, value: 0.61, within: 0.02}
  - {metric: win, item: 1, where: {label: as black, me.threshold: 0.75}, value: 0.32, within: 0.02}
report:
  - title: Observe long before a win is likely
    text: >
      Against a greedy bot that waits for even odds, the same bot wins up to {early}% of its games by observing early:
      as black from a chance of 15% or less, as white from about 30%. Waiting for 75% wins at most {late}%.
    facts: |
      SELECT round(100 * max(value)) AS early,
             round(100 * max(value) FILTER (WHERE "me.threshold" = 0.75)) AS late
      FROM gomoku_when_to_observe WHERE item = iif(label = 'as black', 1, 2)
    sql: |
      SELECT "me.threshold" AS "chance at which it observes", label AS plays, value AS "share of wins", ci_low, ci_high
      FROM gomoku_when_to_observe WHERE item = iif(label = 'as black', 1, 2) ORDER BY 1, 2
    chart: line
    x: chance at which it observes
    y: share of wins
    series: plays
    low: ci_low
    high: ci_high
    baseline: 0.5
