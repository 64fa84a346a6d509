description: What is thinking faster worth in Speed?
game: speed
sweep:
  rules: [mod13, classic]
  reaction: [[1, 1], [1, 1.1], [1, 1.25], [1, 1.5], [1, 2], [1, 2.5], [1, 3], [1, 4], [1, 5]]
trials: 3e5
metrics: [win]
expect:
  - {metric: win, where: {reaction: [1, 1]}, value: 0.5}
  - {metric: win, item: 1, where: {rules: mod13, reaction: [1, 2]}, value: 0.8787, within: 0.002}
  - {metric: win, item: 1, where: {rules: classic, reaction: [1, 2]}, value: 0.7626, within: 0.002}
report:
  - title: Quickness counts for more in Mod13
    text: >
      A player who is twice as quick wins {mod13}% of the games of Mod13, and {classic}% of classic ones. In Mod13 being
      a tenth quicker already wins {tenth}%.
    facts: |
      SELECT round(100 * max(value) FILTER (WHERE rules = 'mod13' AND reaction ->> 1 = 2)) AS mod13,
             round(100 * max(value) FILTER (WHERE rules = 'classic' AND reaction ->> 1 = 2)) AS classic,
             round(100 * max(value) FILTER (WHERE rules = 'mod13' AND reaction ->> 1 = 1.1)) AS tenth
      FROM speed_quickness WHERE item = 1
    sql: |
      SELECT reaction ->> 1 AS "times as quick as the other player", rules, value AS "share of wins", ci_low, ci_high
      FROM speed_quickness WHERE item = 1
    chart: line
    x: times as quick as the other player
    y: share of wins
    series: rules
    low: ci_low
    high: ci_high
    baseline: 0.5
