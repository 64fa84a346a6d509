description: Is it better to go first in Concentration?
game: concentration
trials: 1e7
method: both
metrics: [win, pairs, lead]
expect:
  - {metric: win, item: 1, value: 0.501459062555}
  - {metric: pairs, item: 1, value: 13.5151343826}
report:
  - title: Going first is worth almost nothing
    text: >
      With 54 cards and perfect memories, the first player wins {first}% of the games. It takes about half a million
      games to see that edge at all.
    facts: |
      SELECT round(100 * max(value), 2) AS first
      FROM concentration_first_or_second WHERE method = 'exact' AND metric = 'win' AND item = 1
    sql: |
      SELECT iif(item = 1, 'first', 'second') AS player, value AS "share of wins", ci_low, ci_high, method
      FROM concentration_first_or_second WHERE metric = 'win'
    chart: bar
    x: player
    y: share of wins
    low: ci_low
    high: ci_high
    baseline: 0.5
