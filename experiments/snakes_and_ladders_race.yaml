description: Is it better to go first in snakes and ladders?
game: ../scripts/games/snakes_and_ladders.lua
params:
  players: 2
trials: 50000
method: both
expect:
  - {metric: win, item: 1, value: 0.5079115939}
report:
  - title: The first player has a small edge
    text: >
      The first player wins {percent}% of the games, by taking those in which both would finish in the same round.
    facts: |
      SELECT round(100 * value, 1) AS percent FROM snakes_and_ladders_race
      WHERE metric = 'win' AND item = 1 ORDER BY method
    sql: |
      SELECT iif(item = 1, 'first', 'second') AS player, value AS "share of wins", ci_low, ci_high, method
      FROM snakes_and_ladders_race WHERE metric = 'win'
    chart: bar
    x: player
    y: share of wins
    low: ci_low
    high: ci_high
    baseline: 0.5
