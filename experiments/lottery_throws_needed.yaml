description: How many throws does a draw need to be nearly fair, and how many to be exactly fair?
game: dice_lottery
params: {encoding: fair}
sweep:
  people: [2, 3, 4, 5, 6, 7, 10, 20, 36, 37, 50, 100, 135, 216, 217, 500, 1000, 10000]
trials: 1e6
method: both
metrics: [throws_used, throws_needed]
expect:
  - {metric: throws_needed, where: {people: 10}, value: 4}
  - {metric: throws_needed, where: {people: 135}, value: 6}
  - {metric: throws_needed, where: {people: 1000}, value: 7}
  - {metric: throws_used, where: {people: 7}, value: 72/35}
  - {metric: throws_used, where: {people: 135}, value: 69/20}
report:
  - title: The exactly fair draw is also the shorter one
    text: >
      For 135 people, base 6 needs {needed} throws to get the spread under 1%. Throwing only until a ticket can be
      picked fairly takes {used} on average. The two are level for crowds such as 6, 36 and 216, among whom the first
      throws share out evenly.
    facts: |
      SELECT round(max(value) FILTER (WHERE metric = 'throws_needed')) AS needed,
             round(max(value) FILTER (WHERE metric = 'throws_used'), 2) AS used
      FROM lottery_throws_needed WHERE method = 'exact' AND people = 135
    sql: |
      SELECT CAST(people AS TEXT) AS crowd, value AS throws,
             iif(metric = 'throws_used', 'exactly fair, on average', 'base 6, spread under 1%') AS draw
      FROM lottery_throws_needed WHERE method = 'exact' ORDER BY people, metric
    chart: bar
    x: crowd
    y: throws
    series: draw
