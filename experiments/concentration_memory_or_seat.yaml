description: Does a better memory outweigh a better seat, among six Concentration players who remember 90% of the cards?
game: concentration
bots:
  me: {use: forgetful}
  they: {use: forgetful, recall: 0.9}
params: {players: 6}
cases:
  seat 1: {seats: [me, they, they, they, they, they]}
  seat 2: {seats: [they, me, they, they, they, they]}
  seat 3: {seats: [they, they, me, they, they, they]}
  seat 4: {seats: [they, they, they, me, they, they]}
  seat 5: {seats: [they, they, they, they, me, they]}
  seat 6: {seats: [they, they, they, they, they, me]}
sweep:
  me.recall: {from: 0.8, to: 1, step: 0.025}
trials: 1e5
metrics: [win]
expect:
  # From half a million games through the rules.
  - {metric: win, item: 3, where: {label: seat 3, me.recall: 1}, value: 0.1792, within: 0.002}
report:
  - title: The best seat is worth more than a perfect memory in the worst
    text: >
      Against five players who remember 90% of the cards, a flawless player in seat 3 wins {flawless}% of the games. One
      who is no better than the others wins {equal}% from the best seat.
    facts: |
      SELECT round(100 * max(value) FILTER (WHERE "me.recall" = 1 AND item = 3)) AS flawless,
             round(100 * max(value) FILTER (WHERE "me.recall" = 0.9)) AS equal
      FROM concentration_memory_or_seat WHERE label = 'seat ' || item
    sql: |
      SELECT "me.recall" AS "my recall", label AS seat, value AS "my share of wins", ci_low, ci_high
      FROM concentration_memory_or_seat WHERE label = 'seat ' || item ORDER BY label, 1
    chart: line
    x: my recall
    y: my share of wins
    series: seat
    low: ci_low
    high: ci_high
    baseline: 0.1667
