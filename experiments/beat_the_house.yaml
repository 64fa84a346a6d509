description: When should you keep your throw against the house?
game: ../scripts/games/beat_the_house.lua
sweep:
  seats: [random, optimal]
method: both
strategy: true
expect: # from a separate recursion, backwards from the last throw
  - {metric: win, where: {seats: random}, value: 979/3240}
  - {metric: win, where: {seats: optimal}, value: 12895567/16875000}
report:
  - title: The best play wins {best} of the games, and random play {random}
    text: The fewer throws are left, the less you should ask for.
    facts: |
      SELECT format('%.1f%%', 100 * max(value)) AS best, format('%.1f%%', 100 * min(value)) AS random
      FROM beat_the_house WHERE metric = 'win' AND method = 'exact'
    sql: |
      SELECT view ->> 'face' AS face, view ->> 'left' AS "throws left", action AS "best choice" FROM strategies
      WHERE experiment = 'beat_the_house' AND chance = 1
    chart: heatmap
    x: face
    series: throws left
    y: best choice
