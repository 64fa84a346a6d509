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
  - title: "{rough} throws on average, with a long tail"
    text: The quickest game takes {min} throws and the median {median}, but the mean is {mean}.
    facts: |
      SELECT min, median, round(mean, 1) AS mean, round(mean) AS rough FROM summaries
      WHERE experiment = 'snakes_and_ladders' ORDER BY method
    sql: |
      SELECT item2 AS throws, value AS chance, ci_low, ci_high, method
      FROM snakes_and_ladders WHERE metric = 'throws.distribution' AND item2 <= 120
    chart: line
    x: throws
    y: chance
    low: ci_low
    high: ci_high
