description: How much quicker must a Mod13 player be to make up for never seeing a division?
game: speed
bots:
  cannot_divide: {use: ../scripts/bots/speed/cannot_divide.lua}
params:
  seats: [cannot_divide, random]
sweep:
  reaction: [[1, 1], [1, 1.25], [1, 1.5], [1, 2], [1, 3]]
trials: 2500
metrics: [win]
expect:
  - {metric: win, item: 1, where: {reaction: [1, 1]}, value: 0.25, within: 0.01}
report:
  - title: Division is worth more than half again the speed
    text: >
      A player who never sees a division wins {level}% of the games against one who does, and only {quicker}% even when
      thinking half again as fast.
    facts: |
      SELECT round(100 * max(value) FILTER (WHERE reaction ->> 1 = 1)) AS level,
             round(100 * max(value) FILTER (WHERE reaction ->> 1 = 1.5)) AS quicker
      FROM speed_cannot_divide WHERE item = 1
    sql: |
      SELECT reaction ->> 1 AS "times as quick as the other player", value AS "share of wins", ci_low, ci_high
      FROM speed_cannot_divide WHERE item = 1
    chart: line
    x: times as quick as the other player
    y: share of wins
    low: ci_low
    high: ci_high
    baseline: 0.5
