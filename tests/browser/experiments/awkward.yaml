description: Charts of long names, many names and many cells
game: dice
trials: 10
report:
  - title: 100 by 100
    sql: &grid |
      WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT 10000)
      SELECT i, i % 100 AS mine, i / 100 AS theirs, 20 + (i / 100 - i % 100) / 8.0 AS points,
             iif(i % 100 > i / 100, 'hold', 'roll') AS action FROM n
    chart: heatmap
    x: mine
    series: theirs
    y: points
  - {title: Names as colours, sql: *grid, chart: heatmap, x: mine, series: theirs, y: action}
  - title: Long names
    sql: &names |
      WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT 60)
      SELECT 'The Wandering Mammoth of Wyrmwood ' || i AS card, 'OPPONENT WITH A LONG NAME ' || (i % 30) AS opponent,
             'Deck ' || (i / 30) AS deck, 1e9 * sin(i) AS "a value whose description goes on for rather more than one line" FROM n
    chart: bar
    x: card
    y: &long a value whose description goes on for rather more than one line
  - {title: Many named columns, sql: *names, chart: heatmap, x: opponent, series: deck, y: *long}
  - {title: Many named rows, sql: *names, chart: heatmap, x: deck, series: card, y: *long}
  - {title: Lines over names, sql: *names, chart: line, x: opponent, series: deck, y: *long}
  - {title: Labelled panels, sql: *names, chart: scatter, x: *long, y: *long, panel: deck, cell: card}
