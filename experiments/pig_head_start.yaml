description: What head start for the second player makes Pig fair?
game: ../scripts/games/pig.lua
bots:
  steady: {use: ../scripts/bots/pig/hold_at.lua, points: 20}
params: {seats: steady}
sweep:
  head_start: [0, 3, 6, 7, 8, 11]
find: {metric: win, item: 1, aim: 0.5}
method: exact
metrics: [win]
expect: # worked out separately, by recursion over the two scores
  - {metric: win, item: 1, where: {head_start: 0}, value: 0.5346983262}
  - {metric: win, item: 1, where: {head_start: 7}, value: 0.4972124292}
report:
  - title: Give the second player {points} points
    text: Between two players who hold at 20, the first wins {before}% of the games. With that head start it is {after}%.
    facts: |
      SELECT params ->> 'head_start' AS points, round(100 * value, 1) AS after,
             (SELECT round(100 * value, 1) FROM pig_head_start WHERE head_start = 0 AND item = 1) AS before
      FROM found WHERE experiment = 'pig_head_start' AND rank = 1
    sql: |
      SELECT head_start AS "second player's head start", value AS "first player's share of wins", method
      FROM pig_head_start WHERE item = 1
    chart: line
    x: second player's head start
    y: first player's share of wins
    baseline: 0.5
