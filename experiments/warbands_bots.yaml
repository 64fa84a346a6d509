description: Does planning beat greed in Warbands?
game: ../scripts/games/warbands.lua
bots:
  greedy: ../scripts/bots/warbands/greedy.lua
  planner: ../scripts/bots/warbands/planner.lua
sweep:
  players: 2..4
cases:
  greedy among random: {seats: [greedy, random, random, random]}
  planner among random: {seats: [planner, random, random, random]}
  planner among greedy: {seats: [planner, greedy, greedy, greedy]}
trials: 500
metrics: [win]
expect: # from 20,000 games on another seed
  - {metric: win, item: 1, where: {label: planner among random, players: 2}, value: 0.906, within: 0.01}
  - {metric: win, item: 1, where: {label: planner among greedy, players: 2}, value: 0.630, within: 0.015}
  - {metric: win, item: 1, where: {label: planner among greedy, players: 4}, value: 0.340, within: 0.015}
report:
  - title: Planning pays at every table
    text: >
      The first seat's wins, as a multiple of its fair share. Greedy hires the strongest card that it can pay for.
      The planner also weighs income, theft and slaying.
    sql: |
      SELECT label AS "first seat", players, value * players AS "times its fair share", ci_low * players AS ci_low,
             ci_high * players AS ci_high
      FROM warbands_bots WHERE item = 1
    chart: bar
    x: players
    y: times its fair share
    series: first seat
    low: ci_low
    high: ci_high
    baseline: 1
