description: How long does snakes and ladders take alone?
game: ../scripts/games/snakes_and_ladders.lua
trials: 50000
method: both
metrics: [throws]
distribution: [throws]
expect:
  - {metric: throws, value: 39.2251223082}
  - {metric: throws.distribution, item2: 6, value: 0}
report:
  - title: 39 throws on average, with a long tail
    text: The quickest game takes seven throws and the commonest 22, but the mean is 39.2.
    sql: |
      SELECT item2 AS throws, value AS chance, ci_low, ci_high, method
      FROM snakes_and_ladders WHERE metric = 'throws.distribution' AND item2 <= 120
    chart: line
    x: throws
    y: chance
    low: ci_low
    high: ci_high
