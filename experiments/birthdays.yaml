description: How many people does it take for two to share a birthday?
game: ../scripts/games/birthdays.lua
sweep:
  people: [2, 5, 10, 15, 20, 23, 30, 35, 40, 50, 60, 70]
trials: 10000
method: both
expect:
  - {metric: shared, where: {people: 23}, value: 0.5072972343}
report:
  - title: Twenty-three people are enough
    text: Among 23 people a shared birthday is more likely than not, at 50.7%. Among 70 it is 99.9%.
    sql: SELECT people, value AS "chance of a shared birthday", ci_low, ci_high, method FROM birthdays
    chart: line
    x: people
    y: chance of a shared birthday
    low: ci_low
    high: ci_high
    baseline: 0.5
