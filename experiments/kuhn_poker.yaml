description: How often should you bluff in Kuhn poker?
game: ../scripts/games/kuhn_poker.lua
sweep:
  seats: [[optimal, optimal], [best_response, random], [random, best_response]]
method: both
trials: 5000
metrics: [chips]
strategy: true
expect:
  - {metric: chips, item: 1, where: {seats: [optimal, optimal]}, value: -1/18, within: 1e-4}
  - {metric: chips, item: 1, where: {seats: [best_response, random]}, value: 1/2}
  - {metric: chips, item: 2, where: {seats: [random, best_response]}, value: 5/12}
report:
  - title: After a check, bluff with the jack one time in three
    text: >-
      How often the best play bets, or calls a bet. The second seat's way is the only one. The first seat has many, which
      all lose 1/18 of a chip a hand.
    sql: |
      SELECT format('seat %d, after %s', seat, view ->> 'after') AS decision, view ->> 'card' AS card, chance AS "bets or calls"
      FROM strategies
      WHERE experiment = 'kuhn_poker' AND params ->> '$.seats[0]' = 'optimal' AND action IN ('bet', 'call')
      ORDER BY seat, view ->> 'after' DESC, instr('jack queen king', card)
    chart: bar
    x: decision
    y: bets or calls
    series: card
