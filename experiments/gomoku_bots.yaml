description: Can a short Lua bot beat greedy at quantum gomoku?
game: quantum_gomoku
bots:
  opportunist: {use: ../scripts/bots/gomoku/opportunist.lua}
tournament: [opportunist, greedy, random]
trials: 600
metrics: [win]
expect:
  - {metric: win, item: 1, where: {seats: [opportunist, greedy]}, value: 0.72, within: 0.02}
  - {metric: win, item: 2, where: {seats: [greedy, opportunist]}, value: 0.67, within: 0.02}
  - {metric: win, item: 2, where: {seats: [random, greedy]}, value: 1, within: 0.01}
report:
  - title: The opportunist beats greedy with either colour
    text: >
      It observes as soon as it has a 10% chance and is half again as likely to win as to lose. That takes about
      {black}% of the games from greedy as black, and {white}% as white. Random play wins almost nothing.
    facts: |
      SELECT round(100 * max(value) FILTER (WHERE item = 1)) AS black,
             round(100 * max(value) FILTER (WHERE item = 2)) AS white
      FROM gomoku_bots WHERE seats ->> (item - 1) = 'opportunist' AND seats ->> (2 - item) = 'greedy'
    sql: |
      SELECT (seats ->> 0) || ' v ' || (seats ->> 1) AS "black v white", value AS "black's share of wins",
             ci_low, ci_high
      FROM gomoku_bots WHERE item = 1 ORDER BY value DESC
    chart: bar
    x: black v white
    y: black's share of wins
    low: ci_low
    high: ci_high
    baseline: 0.5
