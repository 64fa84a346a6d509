description: How likely is five of a kind, keeping the commonest face?
game: ../scripts/games/five_of_a_kind.lua
sweep:
  throws: [1, 2, 3, 4, 6, 8, 10, 15, 20]
trials: 10000
method: both
expect:
  - {metric: five, where: {throws: 1}, value: 1/1296}
  - {metric: five, where: {throws: 3}, value: 347897/7558272}
report:
  - title: One turn in {turns}
    text: Three throws give five of a kind {percent}% of the time. An even chance takes about {even} throws.
    facts: |
      SELECT round(1 / max(value) FILTER (WHERE throws = 3)) AS turns,
             round(100 * max(value) FILTER (WHERE throws = 3), 1) AS percent,
             min(throws) FILTER (WHERE value >= 0.5) AS even
      FROM five_of_a_kind WHERE method = 'exact'
    sql: SELECT throws, value AS "chance of five of a kind", ci_low, ci_high, method FROM five_of_a_kind
    chart: line
    x: throws
    y: chance of five of a kind
    low: ci_low
    high: ci_high
