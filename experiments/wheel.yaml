description: When should you spin the wheel of The Price Is Right again?
game: ../scripts/games/wheel.lua
params:
  seats: optimal
method: both
trials: 5000
strategy: true
expect:
  - {metric: win, item: 1, value: 0.3081543, within: 1e-7}
  - {metric: win, item: 2, value: 0.3296001, within: 1e-7}
  - {metric: win, item: 3, value: 0.3622456, within: 1e-7}
report:
  - title: The first player should stay on {stay} or more
    text: The first player's chance of winning after each choice, if the other two play their best.
    facts: |
      SELECT min(view ->> 'score') AS stay FROM strategies
      WHERE experiment = 'wheel' AND seat = 1 AND action = 'stay' AND chance = 1
    sql: |
      SELECT view ->> 'score' AS "first spin", action, value AS "chance of winning"
      FROM strategies WHERE experiment = 'wheel' AND seat = 1 ORDER BY 1
    chart: line
    x: first spin
    y: chance of winning
    series: action
  - title: It is best to spin last
    sql: SELECT item AS seat, value AS "share of wins", ci_low, ci_high, method FROM wheel WHERE metric = 'win'
    chart: bar
    x: seat
    y: share of wins
    low: ci_low
    high: ci_high
    baseline: 1/3
