description: How many of 100 candidates should you pass over, to hire the best of all?
game: ../scripts/games/secretary.lua
params:
  seats: optimal
method: both
trials: 5000
strategy: true
expect:
  - {metric: win, value: 0.371042778713}
report:
  - title: Pass over {passed}, and then hire the next who is the best so far
    text: That finds the best of all {win} of the time. The lines are what each choice is worth at a candidate who is the best so far.
    facts: |
      SELECT max(view ->> 'candidate') AS passed,
             (SELECT format('%.1f%%', 100 * value) FROM secretary WHERE metric = 'win' AND method = 'exact') AS win
      FROM strategies WHERE experiment = 'secretary' AND action = 'pass' AND chance = 1
    sql: |
      SELECT view ->> 'candidate' AS candidate, action, value AS "chance of the best"
      FROM strategies WHERE experiment = 'secretary' ORDER BY 1
    chart: line
    x: candidate
    y: chance of the best
    series: action
