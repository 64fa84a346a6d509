description: What does the best play score in solitaire Yahtzee?
game: ../scripts/games/yahtzee.lua
params:
  seats: optimal
method: both
trials: 200
expect:
  - {metric: score, value: 254.5896095, within: 1e-7}
report:
  - title: The best play scores {mean} on average
    text: It earns the upper bonus in {bonus} of its games, and fills the Yahtzee box in {yahtzee}.
    facts: |
      SELECT round(max(value) FILTER (WHERE metric = 'score'), 2) AS mean,
             format('%.1f%%', 100 * max(value) FILTER (WHERE item = 'the upper bonus') / 35) AS bonus,
             format('%.1f%%', 100 * max(value) FILTER (WHERE item = 'yahtzee') / 50) AS yahtzee
      FROM yahtzee WHERE method = 'exact'
    sql: |
      SELECT item AS box, value AS "mean points", method FROM yahtzee
      WHERE metric = 'points' AND method = 'exact' ORDER BY value DESC
    chart: bar
    x: box
    y: mean points
