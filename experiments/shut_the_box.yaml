description: How often can you shut the box?
game: ../scripts/games/shut_the_box.lua
sweep:
  seats: [optimal, random]
method: both
trials: 5000
strategy: true
expect:
  - {metric: win, where: {seats: optimal}, value: 466473281/6530347008}
report:
  - title: The best play shuts it {best} of the time
    text: Shutting any tiles that fit does it {random} of the time.
    facts: |
      SELECT format('%.2f%%', 100 * max(value)) AS best, format('%.2f%%', 100 * min(value)) AS random
      FROM shut_the_box WHERE metric = 'win' AND method = 'exact'
    sql: SELECT seats AS player, value AS "chance of shutting", ci_low, ci_high, method FROM shut_the_box WHERE metric = 'win'
    chart: bar
    x: player
    y: chance of shutting
    low: ci_low
    high: ci_high
  - title: The first throw
    text: What to shut while all the tiles are open, and the chance of shutting the box after that.
    sql: |
      SELECT view ->> 'throw' AS throw, action AS shut, round(value, 4) AS chance FROM strategies
      WHERE experiment = 'shut_the_box' AND view ->> 'open' = '1 2 3 4 5 6 7 8 9' AND chance = 1 ORDER BY 1
