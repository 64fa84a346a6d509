description: What are the odds on the pass line in craps?
game: ../scripts/games/craps.lua
trials: 200000
method: both
distribution: [throws]
expect:
  - {metric: win, value: 244/495}
  - {metric: throws, value: 557/165}
  - {metric: throws.distribution, item2: 1, value: 1/3}
report:
  - title: The house keeps {edge}%
    text: >
      The pass line wins {fraction} of the bets, and takes {throws} throws on average. A third of the bets end at once.
    facts: |
      SELECT round(100 - 200 * max(value) FILTER (WHERE metric = 'win'), 1) AS edge,
             max(fraction) FILTER (WHERE metric = 'win') AS fraction,
             round(max(value) FILTER (WHERE metric = 'throws'), 2) AS throws
      FROM craps WHERE method = 'exact'
    sql: |
      SELECT item2 AS throws, value AS chance, ci_low, ci_high, method
      FROM craps WHERE metric = 'throws.distribution' AND item2 <= 15
    chart: bar
    x: throws
    y: chance
    low: ci_low
    high: ci_high
