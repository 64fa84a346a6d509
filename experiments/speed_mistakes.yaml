description: In Mod13 Speed, is it better to be quick or to be right?
game: speed
cases:
  as quick: {reaction: [1, 1]}
  half again as quick: {reaction: [1, 1.5]}
  twice as quick: {reaction: [1, 2]}
sweep:
  mistakes: [[0, 0], [0.05, 0], [0.1, 0], [0.15, 0], [0.2, 0], [0.25, 0], [0.3, 0], [0.4, 0], [0.5, 0]]
trials: 2e5
metrics: [win]
expect:
  - {metric: win, item: 1, where: {label: as quick, mistakes: [0, 0]}, value: 0.5}
  - {metric: win, item: 1, where: {label: twice as quick, mistakes: [0, 0]}, value: 0.8787, within: 0.002}
report:
  - title: One mistake in five undoes being twice as quick
    text: >
      Against a player who is never wrong, erring once in twenty attempts turns an even game into {level}%. A player who
      is twice as quick and errs once in five wins {quicker}%.
    facts: |
      SELECT round(100 * max(value) FILTER (WHERE label = 'as quick' AND mistakes ->> 0 = 0.05)) AS level,
             round(100 * max(value) FILTER (WHERE label = 'twice as quick' AND mistakes ->> 0 = 0.2)) AS quicker
      FROM speed_mistakes WHERE item = 1
    sql: |
      SELECT mistakes ->> 0 AS "chance of a mistake", label AS player, value AS "share of wins", ci_low, ci_high
      FROM speed_mistakes WHERE item = 1
    chart: line
    x: chance of a mistake
    y: share of wins
    series: player
    low: ci_low
    high: ci_high
    baseline: 0.5
