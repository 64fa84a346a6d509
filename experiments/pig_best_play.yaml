description: What is the best way to play Pig to 50?
game: ../scripts/games/pig.lua
bots:
  hold at 20: {use: ../scripts/bots/pig/hold_at.lua, points: 20}
cases:
  to 50: {goal: 50, seats: [optimal, hold at 20]}
  to 10: {goal: 10, seats: optimal}
method: both
trials: 2000
metrics: [win]
strategy: true
mistakes: true
expect:
  - {metric: win, item: 1, where: {label: to 10}, value: 7776/10961}
  - {metric: win.gap, value: 0}
report:
  - title: Hold only while both scores are low
    text: >-
      The fewest points at which the best play holds. Outside the corner that is as many as are still needed: it
      rolls until it wins or throws a one.
    sql: |
      SELECT view ->> 'mine' AS "my score", view ->> 'theirs' AS "their score",
             coalesce(min(view ->> 'points') FILTER (WHERE chance = 1), 50 - (view ->> 'mine')) AS "hold at"
      FROM strategies WHERE experiment = 'pig_best_play' AND label = 'to 50' AND action = 0 GROUP BY 1, 2
    chart: heatmap
    x: my score
    series: their score
    y: hold at
  - title: Holding at 20 gives away {loss} of a game
    text: >-
      With the best play on both sides, the second player wins {fair} of the games. Holding at 20, it wins {won}. These
      are its costliest mistakes.
    facts: |
      SELECT format('%.1f%%', 100 * l.value) AS loss, format('%.1f%%', 100 * w.value) AS won,
             format('%.1f%%', 100 * (w.value + l.value)) AS fair
      FROM pig_best_play AS w JOIN pig_best_play AS l USING (label, method, item)
      WHERE label = 'to 50' AND method = 'exact' AND item = 2 AND w.metric = 'win' AND l.metric = 'win.loss'
    sql: |
      SELECT view ->> 'mine' AS "my score", view ->> 'theirs' AS "their score", view ->> 'points' AS points,
             iif(chose, 'roll', 'hold') AS chose, round(loss, 4) AS loss, round(per_game, 5) AS "loss in a game"
      FROM mistakes WHERE experiment = 'pig_best_play' AND label = 'to 50' AND method = 'exact' LIMIT 10
