description: With equal reactions, how much does the choice of card matter in Mod13 Speed?
game: speed
bots:
  cannot_divide: {use: ../scripts/bots/speed/cannot_divide.lua}
  blocker: {use: ../scripts/bots/speed/blocker.lua}
tournament: [cannot_divide, random, lookahead, blocker]
trials: 500
metrics: [win]
expect:
  - {metric: win, item: 1, where: {seats: [lookahead, random]}, value: 0.83, within: 0.01}
  - {metric: win, item: 1, where: {seats: [blocker, random]}, value: 0.87, within: 0.01}
  - {metric: win, item: 1, where: {seats: [blocker, lookahead]}, value: 0.57, within: 0.01}
  - {metric: win, item: 1, where: {seats: [cannot_divide, random]}, value: 0.25, within: 0.01}
report:
  - title: Blocking wins
    text: >
      The blocker searches two cards ahead for piles that leave the other player stuck, and has the best score. Most of
      its gain comes from the first card, which is as far as lookahead goes.
    sql: |
      SELECT bot, score AS "share of wins", ci_low, ci_high
      FROM standings WHERE experiment = 'speed_strategy' ORDER BY score DESC
    chart: bar
    x: bot
    y: share of wins
    low: ci_low
    high: ci_high
    baseline: 0.5
  - title: Each bot against each other
    text: >
      Looking one card ahead wins about {lookahead}% of the games against random play, and blocking about {blocker}%.
    facts: |
      SELECT round(100 * avg(value) FILTER (WHERE seats ->> (item - 1) = 'lookahead')) AS lookahead,
             round(100 * avg(value) FILTER (WHERE seats ->> (item - 1) = 'blocker')) AS blocker
      FROM speed_strategy WHERE seats ->> (2 - item) = 'random'
    sql: |
      SELECT seats ->> (item - 1) AS bot, seats ->> (2 - item) AS opponent, avg(value) AS "share of wins",
             printf('%.0f%%', 100 * avg(value)) AS percent
      FROM speed_strategy GROUP BY bot, opponent
    chart: heatmap
    x: opponent
    series: bot
    y: share of wins
    cell: percent
