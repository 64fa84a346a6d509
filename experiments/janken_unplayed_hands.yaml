description: Which hands does a perfect player never show?
game: janken
params:
  step: 2rad
sweep:
  hands: 3..30
method: exact
metrics: [equilibrium]
expect:
  - {metric: equilibrium, item: 1, where: {hands: 4}, value: 0}
  - {metric: equilibrium, item: 4, where: {hands: 6}, value: 1/3}
  - {metric: equilibrium, item: 5, where: {hands: 30}, value: 0}
  - {metric: equilibrium, item: 6, where: {hands: 30}, value: 1/25}
report:
  - title: New hands push out the old
    text: >
      From 4 hands to 14, a perfect player shows only the newest three. Then the old ones come back, and with 25 all
      are shown. With 30 hands, 1 to 5 are never shown, rock, scissors and paper among them.
    sql: |
      SELECT item AS hand, hands AS "hands in the game", value AS "share of throws"
      FROM janken_unplayed_hands ORDER BY hands, item
    chart: heatmap
    x: hand
    series: hands in the game
    y: share of throws
  - title: Only 3 and 25 hands are all worth showing
    text: Those that are shown at all are shown equally often, and their number is always odd.
    sql: |
      SELECT hands AS "hands in the game", sum(value = 0) AS "hands never shown"
      FROM janken_unplayed_hands GROUP BY hands
    chart: bar
    x: hands in the game
    y: hands never shown
