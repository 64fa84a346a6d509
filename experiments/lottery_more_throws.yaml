description: Do more throws make a draw for 135 people fair?
game: dice_lottery
sweep:
  encoding: [decimal, base, sum]
  throws: 1..100
method: exact
metrics: [spread]
expect:
  - {metric: spread, where: {encoding: decimal, throws: 100}, value: 0.5, within: 1e-6}
  - {metric: spread, where: {encoding: base, throws: 6}, value: 1/346}
  - {metric: spread, where: {encoding: sum, throws: 26}, value: 1}
report:
  - title: More throws help only in base 6
    text: >
      Base 6 has a spread of {base}% after six throws. Decimal settles at {decimal}%, because the last face always
      favours the same tickets. Sums crowd round their mean, so after 100 throws their spread is still {sum}%.
    facts: |
      SELECT round(100 * max(value) FILTER (WHERE encoding = 'base' AND throws = 6), 1) AS base,
             round(100 * max(value) FILTER (WHERE encoding = 'decimal' AND throws = 100), 1) AS decimal,
             round(100 * max(value) FILTER (WHERE encoding = 'sum' AND throws = 100), 1) AS sum
      FROM lottery_more_throws
    sql: SELECT throws, 100 * value AS "spread (%)", encoding FROM lottery_more_throws
    chart: line
    x: throws
    y: spread (%)
    series: encoding
