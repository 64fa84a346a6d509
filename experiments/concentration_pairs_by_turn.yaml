description: In which turn of Concentration are the most pairs taken, and does the 22nd player ever get one?
game: concentration
params: {players: 22}
trials: 1e7
method: both
metrics: [pairs_by_turn, turn_reached]
expect:
  - {metric: pairs_by_turn, item: 10, value: 1.56136694177}
  - {metric: pairs_by_turn, item: 17, value: 2.82300315183}
  - {metric: turn_reached, item: 22, value: 0.000311129140717}
report:
  - title: A ramp, a plateau and a late harvest
    text: >
      A turn is worth more as cards become known, levels off for a while, and peaks at {pairs} pairs in turn {turn},
      when most of the unseen cards have a known mate.
    facts: |
      SELECT round(max(value), 2) AS pairs,
             item AS turn
      FROM concentration_pairs_by_turn WHERE method = 'exact' AND metric = 'pairs_by_turn'
    sql: |
      SELECT item AS turn, value AS "pairs taken", ci_low, ci_high, method
      FROM concentration_pairs_by_turn WHERE metric = 'pairs_by_turn' AND item <= 22 ORDER BY item
    chart: bar
    x: turn
    y: pairs taken
    low: ci_low
    high: ci_high
  - title: The last seats rarely play
    text: >
      {late}% of the games reach turn 17. The 22nd player does get a turn, in {last} games of 10,000.
    facts: |
      SELECT round(100 * max(value) FILTER (WHERE item = 17)) AS late,
             round(10000 * max(value) FILTER (WHERE item = 22)) AS last
      FROM concentration_pairs_by_turn WHERE method = 'exact' AND metric = 'turn_reached'
    sql: |
      SELECT item AS turn, value AS "chance of reaching it", ci_low, ci_high, method
      FROM concentration_pairs_by_turn WHERE metric = 'turn_reached' AND item <= 22 ORDER BY item
    chart: line
    x: turn
    y: chance of reaching it
    low: ci_low
    high: ci_high
