description: What do the odds of quantum gomoku come to if nobody observes for 60 moves?
game: gomoku_position
params:
  # Two greedy bots playing ordinary gomoku, with the usual chances given to their stones.
  moves: [
    [10, 8, 0.9], [10, 7, 0.1], [9, 7, 0.7], [11, 9, 0.3], [9, 8, 0.9], [9, 9, 0.1],
    [8, 8, 0.7], [11, 8, 0.3], [6, 8, 0.9], [7, 8, 0.1], [7, 9, 0.7], [10, 6, 0.3],
    [6, 10, 0.9], [5, 11, 0.1], [12, 9, 0.7], [8, 10, 0.3], [11, 10, 0.9], [6, 9, 0.1],
    [8, 7, 0.7], [10, 9, 0.3], [8, 6, 0.9], [8, 5, 0.1], [9, 6, 0.7], [9, 5, 0.3],
    [7, 5, 0.9], [6, 4, 0.1], [11, 7, 0.7], [9, 10, 0.3], [8, 11, 0.9], [13, 6, 0.1],
    [12, 7, 0.7], [10, 11, 0.3], [8, 9, 0.9], [12, 6, 0.1], [11, 6, 0.7], [10, 5, 0.3],
    [11, 5, 0.9], [10, 3, 0.1], [10, 4, 0.7], [11, 4, 0.3], [12, 5, 0.9], [7, 6, 0.1],
    [9, 4, 0.7], [5, 7, 0.3], [5, 9, 0.9], [4, 10, 0.1], [4, 8, 0.7], [3, 7, 0.3],
    [7, 11, 0.9], [8, 12, 0.1], [2, 8, 0.7], [3, 8, 0.3], [7, 13, 0.9], [7, 10, 0.1],
    [4, 7, 0.7], [4, 6, 0.3], [7, 3, 0.9], [3, 6, 0.1], [3, 5, 0.7], [5, 6, 0.3]]
sweep:
  upto: {from: 10, to: 60, step: 5}
trials: 1e6
method: both
expect:
  - {metric: black_only, where: {upto: 60}, value: 0.441454793896}
  - {metric: both, where: {upto: 60}, value: 0.218042245625}
report:
  - title: The longer nobody looks, the more it pays to be the one who does
    text: >
      After 60 moves both colours have five {both}% of the time, and those boards go to the observer. Black would win
      {own}% of its own observations, but only {other}% of white's.
    facts: |
      SELECT round(100 * max(value) FILTER (WHERE metric = 'both'), 1) AS both,
             round(100 * sum(value) FILTER (WHERE metric IN ('both', 'black_only')), 1) AS own,
             round(100 * max(value) FILTER (WHERE metric = 'black_only'), 1) AS other
      FROM gomoku_long_game WHERE method = 'exact' AND upto = 60
    sql: |
      SELECT upto AS move, replace(metric, '_', ' ') AS "who has five", value AS chance, ci_low, ci_high, method
      FROM gomoku_long_game WHERE metric NOT LIKE '%first' ORDER BY move, metric
    chart: line
    x: move
    y: chance
    series: who has five
    low: ci_low
    high: ci_high
