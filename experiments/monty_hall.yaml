description: Should you switch doors?
game: ../scripts/games/monty_hall.lua
sweep:
  switch: [false, true]
  doors: 3..8
trials: 20000
method: both
expect:
  - {metric: win, where: {switch: true, doors: 3}, value: 2/3}
  - {metric: win, where: {switch: false, doors: 3}, value: 1/3}
report:
  - title: Always switch
    text: >
      With three doors, switching wins {fraction} of the games. With more doors and one opened it still helps, but less.
    facts: |
      SELECT fraction AS fraction
      FROM monty_hall WHERE method = 'exact' AND doors = 3 AND switch
    sql: |
      SELECT doors, iif(switch, 'switch', 'stay') AS choice, value AS "chance of the car", ci_low, ci_high, method
      FROM monty_hall
    chart: bar
    x: doors
    y: chance of the car
    series: choice
    low: ci_low
    high: ci_high
