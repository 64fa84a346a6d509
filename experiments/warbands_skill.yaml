description: How much does skill matter in Warbands?
game: ../scripts/games/warbands.lua
bots:
  thinker: {use: search}
  novice: {use: search, playouts: 8}
params: {seats: [thinker, novice]}
sweep:
  thinker.playouts: [2, 8, 32, 128]
trials: 300
metrics: [win]
expect: # from 4,000 games on another seed
  - {metric: win, item: 1, where: {thinker.playouts: 2}, value: 0.27, within: 0.02}
  - {metric: win, item: 1, where: {thinker.playouts: 128}, value: 0.665, within: 0.02}
report:
  - title: Thinking harder takes the first seat from {least} of the wins to {most}
    text: >
      Both seats play by search. The second always tries 8 playouts before a choice, and the first has as many as the
      chart says. Where they are equal, the first seat wins {even}, so going first is a handicap.
    facts: |
      SELECT format('%.0f%%', 100 * min(value)) AS least, format('%.0f%%', 100 * max(value)) AS most,
             format('%.0f%%', 100 * max(value) FILTER (WHERE "thinker.playouts" = 8)) AS even
      FROM warbands_skill WHERE item = 1
    sql: |
      SELECT "thinker.playouts" AS playouts, value AS "first seat's wins", ci_low, ci_high
      FROM warbands_skill WHERE item = 1
    chart: bar
    x: playouts
    y: first seat's wins
    low: ci_low
    high: ci_high
    baseline: 0.5
