description: What is a hand of Leduc poker worth, and how much can be won from a player who acts at random?
game: ../scripts/games/leduc_poker.lua
cases:
  optimal against optimal: {seats: optimal}
  optimal against random: {seats: [optimal, random]}
  best response against random: {seats: [best_response, random]}
method: both
trials: 5000
metrics: [chips]
strategy: true
expect:
  - {metric: chips, item: 1, where: {label: optimal against optimal}, value: -0.085606424078, within: 1e-4}
  - {metric: chips, item: 1, where: {label: best response against random}, value: 2.0875}
report:
  - title: The best play cannot be beaten, but others win more from a weak player
    text: The first seat's chips a hand. A best response knows how its opponent plays, and takes risks that optimal does not.
    sql: SELECT label AS match, value AS chips, ci_low, ci_high, method FROM leduc_poker WHERE metric = 'chips' AND item = 1
    chart: bar
    x: match
    y: chips
    low: ci_low
    high: ci_high
  - title: The first move
    text: How often the first seat opens with each action.
    sql: |
      SELECT view ->> 'card' AS card, iif(action = 'call', 'check', 'bet') AS move, chance FROM strategies
      WHERE experiment = 'leduc_poker' AND label = 'optimal against optimal' AND view ->> 'bets' = ''
      ORDER BY instr('jack queen king', card)
    chart: bar
    x: card
    y: chance
    series: move
