description: For which crowds is a draw with six dice unfair?
game: dice_lottery
sweep:
  encoding: [decimal, base]
  people: 2..500
method: exact
metrics: [spread]
expect:
  - {metric: spread, where: {encoding: decimal, people: 134}, value: 5/176}
  - {metric: spread, where: {encoding: decimal, people: 135}, value: 307/584}
  - {metric: spread, where: {encoding: decimal, people: 10}, value: 1}
  - {metric: spread, where: {encoding: base, people: 216}, value: 0}
report:
  - title: Decimal fails for every multiple of 5, and base 6 for no crowd
    text: >
      The spread is the gap between the luckiest ticket and the unluckiest, as a share of the luckiest. Read as a
      decimal, the dice give every multiple of 5 a spread of at least {decimal}%, and with a multiple of 10 some tickets
      cannot win. Read in base 6, the spread reaches only {base}%.
    facts: |
      SELECT round(100 * min(value) FILTER (WHERE encoding = 'decimal' AND people % 5 = 0)) AS decimal,
             round(100 * max(value) FILTER (WHERE encoding = 'base'), 1) AS base
      FROM lottery_crowd_sizes
    sql: |
      SELECT people, 100 * value AS "spread (%)",
             CASE WHEN encoding = 'base' THEN 'base 6' WHEN people % 5 = 0 THEN 'decimal, a multiple of 5'
                  ELSE 'decimal, other crowds' END AS reading
      FROM lottery_crowd_sizes
    chart: scatter
    x: people
    y: spread (%)
    series: reading
  - title: Few crowds get a fair draw from decimal
    text: Of the 499 crowds from 2 to 500, decimal keeps the spread under 1% for {decimal}, and base 6 for {base}.
    facts: |
      SELECT sum(encoding = 'decimal') AS decimal,
             sum(encoding = 'base') AS base
      FROM lottery_crowd_sizes WHERE value < 0.01
    sql: |
      SELECT encoding, sum(value = 0) AS "exactly fair", sum(value > 0 AND value < 0.01) AS "under 1%",
             sum(value >= 0.01 AND value < 0.1) AS "1% to 10%", sum(value >= 0.1 AND value < 1) AS "10% to 99%",
             sum(value = 1) AS "someone cannot win"
      FROM lottery_crowd_sizes GROUP BY encoding ORDER BY encoding DESC
