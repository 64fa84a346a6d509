description: What beats what when rock, paper, scissors gains more hands?
game: janken
params:
  step: 2rad
sweep:
  hands: [3, 4, 5, 6, 30]
method: exact
metrics: [beats, hands_beaten, cycles]
expect:
  - {metric: beats, item: 1, item2: 2, value: 1}
  - {metric: beats, item: 1, item2: 3, value: -1}
  - {metric: beats, item: 1, item2: 5, where: {hands: 6}, value: 1}
  - {metric: cycles, where: {hands: 6}, value: 8}
  - {metric: cycles, where: {hands: 30}, value: 1112}
report:
  - title: The hands on their circle
    text: >
      Each hand stands 2 radians anticlockwise from the one before, and beats those in the half circle ahead of it.
      Three steps fall just short of a full turn, so hand 4 lands a little behind hand 1, and no two hands ever meet.
      Hand 23 would all but cover hand 1, so the chart stops at 22.
    sql: |
      SELECT cos(2 * (item - 1)) AS "cosine of the angle", sin(2 * (item - 1)) AS "sine of the angle",
             CAST(item AS TEXT) AS hand,
             CASE WHEN item <= 3 THEN 'rock, scissors, paper' WHEN item <= 6 THEN '4 to 6' ELSE '7 to 22' END AS hands
      FROM janken_win_tables WHERE metric = 'hands_beaten' AND janken_win_tables.hands = 30 AND item <= 22
      ORDER BY item
    chart: scatter
    x: cosine of the angle
    y: sine of the angle
    series: hands
    cell: hand
  - title: Three hands are the usual game
    text: >
      Rock (1) beats scissors (2), scissors beat paper (3), and paper beats rock. A plus marks a win for the row's hand.
    sql: |
      SELECT item2 AS "other hand", item AS hand, value AS result,
             CASE value WHEN 1 THEN '+' WHEN -1 THEN '−' ELSE '' END AS mark
      FROM janken_win_tables WHERE metric = 'beats' AND hands = 3 ORDER BY item, item2
    chart: heatmap
    x: other hand
    series: hand
    y: result
    cell: mark
  - title: A fourth hand is a better rock
    text: >
      Hand 4 beats scissors and loses to paper, as rock does, and it beats rock too.
    sql: |
      SELECT item2 AS "other hand", item AS hand, value AS result,
             CASE value WHEN 1 THEN '+' WHEN -1 THEN '−' ELSE '' END AS mark
      FROM janken_win_tables WHERE metric = 'beats' AND hands = 4 ORDER BY item, item2
    chart: heatmap
    x: other hand
    series: hand
    y: result
    cell: mark
  - title: A fifth is a better pair of scissors
    text: >
      Hand 5 beats scissors and paper, and loses to rock and hand 4. Hand 4 now beats three of the other four.
    sql: |
      SELECT item2 AS "other hand", item AS hand, value AS result,
             CASE value WHEN 1 THEN '+' WHEN -1 THEN '−' ELSE '' END AS mark
      FROM janken_win_tables WHERE metric = 'beats' AND hands = 5 ORDER BY item, item2
    chart: heatmap
    x: other hand
    series: hand
    y: result
    cell: mark
  - title: Six hands are the usual game twice over
    text: >
      Hands 4, 5 and 6 form a ring of their own and beat three hands each. The first three beat only two each.
    sql: |
      SELECT item2 AS "other hand", item AS hand, value AS result,
             CASE value WHEN 1 THEN '+' WHEN -1 THEN '−' ELSE '' END AS mark
      FROM janken_win_tables WHERE metric = 'beats' AND hands = 6 ORDER BY item, item2
    chart: heatmap
    x: other hand
    series: hand
    y: result
    cell: mark
  - title: Thirty hands are nearly even
    text: >
      Every hand beats {least} to {most} of the other 29, no two tie, and {rings} of the 4,060 triples beat each other
      in a ring.
    facts: |
      SELECT round(min(value) FILTER (WHERE metric = 'hands_beaten')) AS least,
             round(max(value) FILTER (WHERE metric = 'hands_beaten')) AS most,
             format('%,d', round(max(value) FILTER (WHERE metric = 'cycles'))) AS rings
      FROM janken_win_tables WHERE hands = 30
    sql: |
      SELECT item2 AS "other hand", item AS hand, value AS result,
             CASE value WHEN 1 THEN '+' WHEN -1 THEN '−' ELSE '' END AS mark
      FROM janken_win_tables WHERE metric = 'beats' AND hands = 30 ORDER BY item, item2
    chart: heatmap
    x: other hand
    series: hand
    y: result
    cell: mark
