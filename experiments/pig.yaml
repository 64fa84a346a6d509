description: When should you hold in Pig?
game: ../scripts/games/pig.lua
bots:
  hold at 10: {use: ../scripts/bots/pig/hold_at.lua, points: 10}
  hold at 15: {use: ../scripts/bots/pig/hold_at.lua, points: 15}
  hold at 20: {use: ../scripts/bots/pig/hold_at.lua, points: 20}
  hold at 25: {use: ../scripts/bots/pig/hold_at.lua, points: 25}
  hold at 35: {use: ../scripts/bots/pig/hold_at.lua, points: 35}
tournament: [hold at 10, hold at 15, hold at 20, hold at 25, hold at 35]
trials: 1000
metrics: [win]
expect:
  - {metric: win, item: 1, where: {seats: [hold at 20, hold at 10]}, value: 0.7270312069}
  - {metric: win, item: 1, where: {seats: [hold at 25, hold at 20]}, value: 0.5434824221}
report:
  - title: Hold at 20 to 25
    text: Holding at 20 makes the most points a turn, and holding at 25 does as well, since four such turns reach 100.
    sql: SELECT bot, score AS "share of wins", ci_low, ci_high FROM standings WHERE experiment = 'pig' ORDER BY bot
    chart: bar
    x: bot
    y: share of wins
    low: ci_low
    high: ci_high
    baseline: 0.5
  - title: Each against each
    text: The first player's share of the wins. Over all pairings it is {percent}%.
    facts: |
      SELECT round(100 * avg(value)) AS percent
      FROM pig WHERE item = 1
    sql: |
      SELECT json_extract(seats, '$[1]') AS second, json_extract(seats, '$[0]') AS first, value AS "first player wins",
             printf('%.0f%%', 100 * value) AS percent
      FROM pig WHERE item = 1 ORDER BY first, second
    chart: heatmap
    x: second
    series: first
    y: first player wins
    cell: percent
    baseline: 0.5
