description: With perfect memories and a deck of 10 pairs, does it pay to turn a card that you already know?
game: concentration
bots:
  eager: {use: ../scripts/bots/concentration/perfect_memory.lua}
  zwick_paterson: {use: ../scripts/bots/concentration/zwick_paterson.lua}
params: {ranks: 10, copies: 2, jokers: 0}
tournament: [eager, zwick_paterson, optimal]
trials: 3000
metrics: [win, lead]
expect:
  - {metric: lead, where: {seats: [zwick_paterson, optimal]}, value: -0.0377980739591}
  - {metric: lead, where: {seats: [optimal, zwick_paterson]}, value: -0.0377980739591}
report:
  - title: Knowing when not to look wins {percent}% of the games
    text: >
      Zwick and Paterson's three-line rule beats a player who always turns new cards, from either seat, and does just as
      well as the bot optimal.
    facts: |
      SELECT round(100 * avg(value)) AS percent
      FROM concentration_stalling WHERE metric = 'win' AND seats ->> (item - 1) = 'zwick_paterson'
        AND seats ->> (2 - item) = 'eager'
    sql: |
      SELECT seats ->> 0 AS "first player", seats ->> 1 AS "second player", value AS "first player's share of wins",
             format('%.0f%%', 100 * value) AS share
      FROM concentration_stalling WHERE metric = 'win' AND item = 1 ORDER BY 1, 2
    chart: heatmap
    x: second player
    series: first player
    y: first player's share of wins
    cell: share
