description: How many cards must you hold in mind to keep up with a perfect memory in Concentration?
game: concentration
bots:
  me: {use: ../scripts/bots/concentration/last_cards.lua}
params: {seats: [me, perfect]}
sweep:
  me.cards: {from: 0, to: 16, step: 2}
trials: 600
metrics: [win, pairs]
expect:
  # With more room than there are groups it forgets nothing, and wins what the first of two perfect players does.
  - {metric: win, item: 1, where: {me.cards: 16}, value: 0.501459062555}
  - {metric: win, item: 1, where: {me.cards: 0}, value: 0, within: 0.001}
report:
  - title: About ten cards are nearly enough
    text: >
      Going first against a perfect memory, a player who remembers the last 6 cards wins about {six}% of the games, with
      8 cards {eight}%, and with 12 cards {twelve}%.
    facts: |
      SELECT round(100 * max(value) FILTER (WHERE "me.cards" = 6)) AS six,
             round(100 * max(value) FILTER (WHERE "me.cards" = 8)) AS eight,
             round(100 * max(value) FILTER (WHERE "me.cards" = 12)) AS twelve
      FROM concentration_last_cards WHERE metric = 'win' AND item = 1
    sql: |
      SELECT "me.cards" AS "cards remembered", value AS "share of wins", ci_low, ci_high
      FROM concentration_last_cards WHERE metric = 'win' AND item = 1 ORDER BY 1
    chart: line
    x: cards remembered
    y: share of wins
    low: ci_low
    high: ci_high
    baseline: 0.5
