description: Six dice are read as a decimal number to pick a ticket. Does everyone have the same chance?
game: dice_lottery
cases:
  134 people: {people: 134}
  135 people: {people: 135}
  135 people, base 6: {people: 135, encoding: base}
trials: 1e8
method: both
expect:
  - {metric: spread, where: {label: 134 people}, value: 5/176}
  - {metric: spread, where: {label: 135 people}, value: 307/584}
  - {metric: spread, where: {encoding: base}, value: 1/346}
  - {metric: win, item: 1, where: {label: 135 people}, value: 577/46656}
  - {metric: ways_by_last_face, item: 1, item2: 1, where: {label: 135 people}, value: 297}
  - {metric: ways_by_last_face, item: 1, item2: 6, where: {label: 135 people}, value: 280}
report:
  - title: One more person makes the draw unfair, and base 6 cures it
    text: >
      With 134 people the tickets' chances are within {even}% of each other. With 135, tickets that end in 1 or 6 win
      twice as often as the rest. Taking one from each face and reading the dice in base 6 leaves a spread of {base}%.
    facts: |
      SELECT round(100 * max(value) FILTER (WHERE people = 134), 1) AS even,
             round(100 * max(value) FILTER (WHERE encoding = 'base'), 1) AS base
      FROM lottery_lucky_tickets WHERE method = 'exact' AND metric = 'spread'
    sql: |
      SELECT label AS draw, item AS ticket, 100 * value AS "chance of winning (%)"
      FROM lottery_lucky_tickets WHERE metric = 'win' AND method = 'exact'
    chart: line
    x: ticket
    y: chance of winning (%)
    series: draw
    y_range: [0, 1.4]
  - title: Tickets that end in 1 or 6 have two last faces
    text: >
      135 and 10 are both multiples of 5, so the last die alone fixes the ticket's remainder by 5. A 1 and a 6 leave the
      same remainder, and each of the other faces has one to itself.
    sql: |
      SELECT item AS ticket, item2 AS "last face", value AS ways, fraction
      FROM lottery_lucky_tickets WHERE metric = 'ways_by_last_face' AND label = '135 people' AND item < 15
    chart: heatmap
    x: ticket
    series: last face
    y: ways
    cell: fraction
  - title: A hundred million draws agree with the count
    text: >
      Among 135 people, a lucky ticket wins about {lucky}% of the draws and any other about {other}%. A fair share is
      {fair}%.
    facts: |
      SELECT round(100 * avg(value) FILTER (WHERE item % 5 = 1), 2) AS lucky,
             round(100 * avg(value) FILTER (WHERE item % 5 <> 1), 2) AS other,
             round(100 * avg(value), 2) AS fair
      FROM lottery_lucky_tickets WHERE method = 'exact' AND metric = 'win' AND label = '135 people'
    sql: |
      SELECT item AS ticket, 100 * value AS "chance of winning (%)", 100 * ci_low AS low, 100 * ci_high AS high, method
      FROM lottery_lucky_tickets WHERE metric = 'win' AND label = '135 people' AND item < 30
    chart: bar
    x: ticket
    y: chance of winning (%)
    low: low
    high: high
    baseline: 0.7407
