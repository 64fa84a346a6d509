description: What do the best three of several dice add up to?
game: ../scripts/games/best_dice.lua
cases:
  3d6: {dice: 3}
  best three of 4d6: {dice: 4}
  best three of 10d10: {dice: 10, sides: 10, target: 27}
trials: 100000
method: both
distribution: [total]
expect:
  - {metric: total, where: {label: best three of 4d6}, value: 15869/1296}
  - {metric: total.distribution, item2: 18, where: {label: best three of 4d6}, value: 21/1296}
  - {metric: reached, where: {label: best three of 10d10}, value: 2446257043/5000000000}
report:
  - title: A fourth die adds {gain}
    text: >
      Dropping the lowest of four dice lifts the mean from {three} to {four}, and makes an 18 {times} times as likely.
    facts: |
      SELECT round(max(value) FILTER (WHERE metric = 'total' AND dice = 3), 2) AS three,
             round(max(value) FILTER (WHERE metric = 'total' AND dice = 4), 2) AS four,
             round(max(value) FILTER (WHERE metric = 'total' AND dice = 4)
                   - max(value) FILTER (WHERE metric = 'total' AND dice = 3), 2) AS gain,
             round(max(value) FILTER (WHERE item2 = 18) / min(value) FILTER (WHERE item2 = 18), 1) AS times
      FROM best_dice WHERE method = 'exact' AND sides = 6
    sql: |
      SELECT item2 AS total, label AS dice, value AS chance, ci_low, ci_high, method
      FROM best_dice WHERE metric = 'total.distribution' AND sides = 6
    chart: bar
    x: total
    y: chance
    series: dice
    low: ci_low
    high: ci_high
  - title: The best three of ten ten-sided dice
    text: They reach 27 of a possible 30 almost half the time, {percent}%.
    facts: |
      SELECT round(100 * max(value), 1) AS percent
      FROM best_dice WHERE method = 'exact' AND metric = 'reached' AND sides = 10
    sql: |
      SELECT item2 AS total, value AS chance, ci_low, ci_high, method
      FROM best_dice WHERE metric = 'total.distribution' AND sides = 10 AND item2 >= 14
    chart: bar
    x: total
    y: chance
    low: ci_low
    high: ci_high
