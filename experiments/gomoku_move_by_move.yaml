description: How do the odds of a 25-move game of quantum gomoku change, move by move?
game: gomoku_position
sweep:
  upto: 1..25
trials: 1e6
method: both
expect:
  - {metric: neither, where: {upto: 7}, value: 1}
  - {metric: black_only, where: {upto: 8}, value: 0.03969}
  - {metric: white_only, where: {upto: 8}, value: 0.00441}
  - {metric: both, where: {upto: 25}, value: 0.0642704675624}
  - {metric: black_first, where: {upto: 25}, value: 0.333941633694}
report:
  - title: The lead changes hands three times
    text: >
      No line is possible until move 8, which gives black 3.969% and white 0.441%. White leads from move 12, black
      from move 19, and white again from move 24, ending on 31.9% against 29.3%.
    sql: |
      SELECT upto AS move, replace(metric, '_', ' ') AS "who has five", value AS chance, ci_low, ci_high, method
      FROM gomoku_move_by_move WHERE metric IN ('black_only', 'white_only', 'both') ORDER BY move, metric
    chart: line
    x: move
    y: chance
    series: who has five
    low: ci_low
    high: ci_high
  - title: A scan that stops at the first five hides the boards where both have one
    text: >
      At move 25 both colours have five 6.4% of the time. A scan from the least cell gives 4.1 of those points to
      black and 2.4 to white, and shrinks white's lead from 2.6 points to 0.9.
    sql: |
      SELECT substr(metric, 1, 5) AS colour, value AS chance,
             iif(metric LIKE '%only', 'alone has five', 'is found first') AS "counted when it"
      FROM gomoku_move_by_move
      WHERE upto = 25 AND method = 'exact' AND metric NOT IN ('both', 'neither') ORDER BY 1, 3
    chart: bar
    x: colour
    y: chance
    series: counted when it
