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
      No line is possible until move 8, which gives black {black_8}% and white {white_8}%. White leads from move 12,
      black from move 19, and white again from move 24, ending on {white}% against {black}%.
    facts: |
      SELECT round(100 * max(value) FILTER (WHERE upto = 8 AND metric = 'black_only'), 3) AS black_8,
             round(100 * max(value) FILTER (WHERE upto = 8 AND metric = 'white_only'), 3) AS white_8,
             round(100 * max(value) FILTER (WHERE upto = 25 AND metric = 'black_only'), 1) AS black,
             round(100 * max(value) FILTER (WHERE upto = 25 AND metric = 'white_only'), 1) AS white
      FROM gomoku_move_by_move WHERE method = 'exact'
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
      At move 25 both colours have five {both}% of the time. A scan from the least cell gives most of those boards to
      black, and shrinks white's lead from {alone} points to {scanned}.
    facts: |
      SELECT round(100 * max(value) FILTER (WHERE metric = 'both'), 1) AS both,
             round(100 * sum(lead) FILTER (WHERE metric LIKE '%only'), 1) AS alone,
             round(100 * sum(lead) FILTER (WHERE metric LIKE '%first'), 1) AS scanned
      FROM (SELECT metric, value, iif(metric LIKE 'black%', -value, value) AS lead
            FROM gomoku_move_by_move WHERE method = 'exact' AND upto = 25)
    sql: |
      SELECT substr(metric, 1, 5) AS colour, value AS chance,
             iif(metric LIKE '%only', 'alone has five', 'is found first') AS "counted when it"
      FROM gomoku_move_by_move
      WHERE upto = 25 AND method = 'exact' AND metric NOT IN ('both', 'neither') ORDER BY 1, 3
    chart: bar
    x: colour
    y: chance
    series: counted when it
