description: What does each operation, and division above all, add to Mod13 Speed?
game: speed
cases:
  add alone: {operations: [add]}
  add and subtract: {operations: [add, subtract]}
  all but divide: {operations: [add, subtract, multiply]}
  all but multiply: {operations: [add, subtract, divide]}
  all four: {operations: [add, subtract, multiply, divide]}
params:
  reaction: [1, 2]
trials: 1e6
metrics: [flips, win]
expect:
  - {metric: flips, where: {label: all four}, value: 3.908, within: 0.01}
  - {metric: win, item: 1, where: {label: all four}, value: 0.8787, within: 0.002}
report:
  - title: Division does more than multiplication to keep the game going
    text: >
      Without division a game needs 6.1 flips in place of 3.9; without multiplication, 4.8. Division has two results,
      and multiplication one.
    sql: |
      SELECT label AS operations, value AS "flips in a game", ci_low, ci_high
      FROM speed_division WHERE metric = 'flips'
    chart: bar
    x: operations
    y: flips in a game
    low: ci_low
    high: ci_high
  - title: Every operation rewards quickness
    text: >
      A player who is twice as quick wins 88% of the games with all four operations, 81% without division, and 58%
      with addition alone, where most cards leave by flips.
    sql: |
      SELECT label AS operations, value AS "share of wins when twice as quick", ci_low, ci_high
      FROM speed_division WHERE metric = 'win' AND item = 1
    chart: bar
    x: operations
    y: share of wins when twice as quick
    low: ci_low
    high: ci_high
    baseline: 0.5
