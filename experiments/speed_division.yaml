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
      Without division a game needs {no_divide} flips in place of {all_four}; without multiplication, {no_multiply}.
      Division has two results, and multiplication one.
    facts: |
      SELECT round(max(value) FILTER (WHERE label = 'all four'), 1) AS all_four,
             round(max(value) FILTER (WHERE label = 'all but divide'), 1) AS no_divide,
             round(max(value) FILTER (WHERE label = 'all but multiply'), 1) AS no_multiply
      FROM speed_division WHERE metric = 'flips'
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
      A player who is twice as quick wins {all_four}% of the games with all four operations, {no_divide}% without
      division, and {add_alone}% with addition alone, where most cards leave by flips.
    facts: |
      SELECT round(100 * max(value) FILTER (WHERE label = 'all four')) AS all_four,
             round(100 * max(value) FILTER (WHERE label = 'all but divide')) AS no_divide,
             round(100 * max(value) FILTER (WHERE label = 'add alone')) AS add_alone
      FROM speed_division WHERE metric = 'win' AND item = 1
    sql: |
      SELECT label AS operations, value AS "share of wins when twice as quick", ci_low, ci_high
      FROM speed_division WHERE metric = 'win' AND item = 1
    chart: bar
    x: operations
    y: share of wins when twice as quick
    low: ci_low
    high: ci_high
    baseline: 0.5
