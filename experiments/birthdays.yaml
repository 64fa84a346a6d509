description: How many people does it take for two to share a birthday?
game: ../scripts/games/birthdays.lua
sweep:
  people: [2, 5, 10, 15, 20, 23, 30, 35, 40, 50, 60, 70]
trials: 10000
method: both
expect:
  - {metric: shared, where: {people: 23}, value: 0.5072972343}
report:
  - title: "{enough} people are enough"
    text: Among {enough} people a shared birthday is more likely than not, at {chance}%. Among 70 it is {of_70}%.
    facts: |
      SELECT min(people) AS enough,
             round(100 * min(value), 1) AS chance,
             round(100 * max(value) FILTER (WHERE people = 70), 1) AS of_70
      FROM birthdays WHERE method = 'exact' AND value > 0.5
    sql: SELECT people, value AS "chance of a shared birthday", ci_low, ci_high, method FROM birthdays
    chart: line
    x: people
    y: chance of a shared birthday
    low: ci_low
    high: ci_high
    baseline: 0.5
