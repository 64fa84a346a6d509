description: In Mod13 Speed, which cards can be played on each pair of piles?
game: speed_piles
sweep:
  a: 1..13
  b: 1..13
method: exact
expect:
  # Piles that sum to 13 take a 12, since one divided by the other is -1.
  - {metric: playable, item: 12, where: {a: 1, b: 12}, value: 1}
  - {metric: playable, item: 12, where: {a: 2, b: 11}, value: 1}
  - {metric: playable, item: 12, where: {a: 3, b: 10}, value: 1}
  - {metric: playable, item: 12, where: {a: 4, b: 9}, value: 1}
  - {metric: playable, item: 12, where: {a: 5, b: 8}, value: 1}
  - {metric: playable, item: 12, where: {a: 6, b: 7}, value: 1}
  # 10 and 7 take both a 10 and a 7.
  - {metric: playable, item: 10, where: {a: 10, b: 7}, value: 1}
  - {metric: playable, item: 7, where: {a: 10, b: 7}, value: 1}
  # A 12 is -1, so it takes the other pile's neighbours.
  - {metric: playable, item: 3, where: {a: 12, b: 4}, value: 1}
  - {metric: playable, item: 5, where: {a: 12, b: 4}, value: 1}
  - {metric: playable, item: 12, where: {a: 12, b: 13}, value: 1}
  - {metric: playable, item: 1, where: {a: 12, b: 13}, value: 1}
  - {metric: choices, where: {a: 5, b: 7}, value: 6}
  - {metric: choices, where: {a: 13, b: 13}, value: 1}
report:
  - title: The table of piles
    text: >
      Two piles take {mean} of the 13 ranks on average, from {most} down to the single king that goes on two kings. Each
      cell lists its ranks, with A for 1, T for 10, J for 11, Q for 12 and K for 13.
    facts: |
      SELECT round(avg(value), 1) AS mean,
             max(value) AS most
      FROM speed_playable_cards WHERE metric = 'choices'
    sql: |
      SELECT a AS "one pile", b AS "other pile", count(*) AS "playable ranks",
             group_concat(substr('A23456789TJQK', item, 1), '') AS ranks
      FROM (SELECT * FROM speed_playable_cards WHERE metric = 'playable' AND value = 1 ORDER BY a, b, item)
      GROUP BY a, b
    chart: heatmap
    x: one pile
    series: other pile
    y: playable ranks
    cell: ranks
  - title: The rules of thumb never fail
    text: Each rule is held against every pair of piles to which it applies.
    sql: |
      WITH cards AS (SELECT a, b, item, value FROM speed_playable_cards WHERE metric = 'playable'),
      claims AS (
        SELECT 'piles that sum to 13 take a 12' AS rule, value FROM cards WHERE a + b = 13 AND item = 12
        UNION ALL
        SELECT '10 and 7 take both a 10 and a 7', value FROM cards WHERE a = 10 AND b = 7 AND item IN (7, 10)
        UNION ALL
        SELECT 'a 12 takes the other pile''s neighbours', value FROM cards
        WHERE a = 12 AND (item - b + 13) % 13 IN (1, 12))
      SELECT rule, count(*) AS cases, cast(sum(value) AS INTEGER) AS "cases that hold" FROM claims GROUP BY rule
  - title: Which cards are easiest to play
    text: The ranks 5 to 8 go on {middle}% of the pairs of piles, and the king on only {king}%.
    facts: |
      SELECT round(100 * avg(value) FILTER (WHERE item BETWEEN 5 AND 8)) AS middle,
             round(100 * avg(value) FILTER (WHERE item = 13)) AS king
      FROM speed_playable_cards WHERE metric = 'playable'
    sql: |
      SELECT item AS rank, avg(value) AS "chance of being playable"
      FROM speed_playable_cards WHERE metric = 'playable' GROUP BY item
    chart: bar
    x: rank
    y: chance of being playable
