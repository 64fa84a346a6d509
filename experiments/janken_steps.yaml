description: Does it matter whether the hands stand 120°, 118° or 2 radians apart?
game: janken
sweep:
  step: [120deg, 118deg, 2rad]
  hands: 3..30
method: exact
metrics: [first_round_tie, hands_beaten, cycles]
expect:
  - {metric: first_round_tie, where: {step: 120deg, hands: 30}, value: 1/3}
  - {metric: first_round_tie, where: {step: 118deg, hands: 30}, value: 1/30}
  - {metric: cycles, where: {step: 120deg, hands: 30}, value: 1000}
  - {metric: cycles, where: {step: 2rad, hands: 30}, value: 1112}
report:
  - title: At 120° new hands are only new names
    text: >
      Every third hand lands on the same spot, so a duel ties at least a third of the time however many hands there are. At
      118° and at 2 radians a hand ties only with itself, and their lines are the same.
    sql: |
      SELECT hands, value AS "chance that a duel ties", step FROM janken_steps
      WHERE metric = 'first_round_tie' ORDER BY step, hands
    chart: line
    x: hands
    y: chance that a duel ties
    series: step
  - title: 118° spreads thirty hands unevenly
    text: >
      At 118° the hands crowd into three bunches, and beat from {least_118} to {most_118} others. At 2 radians they have
      gone all the way round, and beat from {least_2} to {most_2}. At 120° each beats exactly {each_120}.
    facts: |
      SELECT round(min(value) FILTER (WHERE step = '118deg')) AS least_118,
             round(max(value) FILTER (WHERE step = '118deg')) AS most_118,
             round(min(value) FILTER (WHERE step = '2rad')) AS least_2,
             round(max(value) FILTER (WHERE step = '2rad')) AS most_2,
             round(max(value) FILTER (WHERE step = '120deg')) AS each_120
      FROM janken_steps WHERE metric = 'hands_beaten' AND hands = 30
    sql: |
      SELECT item AS hand, value AS "hands beaten", step FROM janken_steps
      WHERE metric = 'hands_beaten' AND hands = 30 ORDER BY step, item
    chart: line
    x: hand
    y: hands beaten
    series: step
  - title: 2 radians makes the most rings
    text: >
      Up to 14 hands the three steps have equally many triples that beat each other in a ring. With 30 hands, 2 radians
      has {most} and the other two have {others}.
    facts: |
      SELECT format('%,d', round(max(value) FILTER (WHERE step = '2rad'))) AS most,
             format('%,d', round(max(value) FILTER (WHERE step <> '2rad'))) AS others
      FROM janken_steps WHERE metric = 'cycles' AND hands = 30
    sql: |
      SELECT hands, max(iif(step = '120deg', value, 0)) AS "rings at 120°",
             max(iif(step = '118deg', value, 0)) AS "rings at 118°",
             max(iif(step = '2rad', value, 0)) AS "rings at 2 radians"
      FROM janken_steps WHERE metric = 'cycles' AND hands IN (3, 6, 14, 15, 20, 25, 30) GROUP BY hands
