description: How should a Pig bot set its target, and how much should the score move it?
game: ../scripts/games/pig.lua
bots:
  me: {use: ../scripts/bots/pig/keep_pace.lua}
  steady: {use: ../scripts/bots/pig/hold_at.lua, points: 20}
params: {seats: [me, steady]}
sweep:
  me.points: {from: 10, to: 38, step: 4}
  me.pace: {from: -0.3, to: 0.6, step: 0.15}
find: {metric: win, item: 1, aim: max}
trials: 40000
metrics: [win]
expect: # worked out separately, by recursion over the two scores
  - {metric: win, item: 1, where: {me.points: 22, me.pace: 0.15}, value: 0.5521381964}
  - {metric: win, item: 1, where: {me.points: 10, me.pace: 0}, value: 0.3355957149}
report:
  - title: Hold at {points}, and at {pace} more for each point behind
    text: >
      Going first against a bot that always holds at 20, that wins {percent}% of the games. The race ruled out all but
      {tied} of the {all} settings, most of them after few games.
    facts: |
      SELECT params ->> '$."me.points"' AS points, params ->> '$."me.pace"' AS pace, round(100 * value, 1) AS percent,
             sum(tied) OVER () AS tied, count(*) OVER () AS "all"
      FROM found WHERE experiment = 'pig_tuning' ORDER BY rank
    sql: |
      SELECT "me.points" AS "target when level", "me.pace" AS "more for each point behind", value AS "share of wins",
             ci_low, ci_high
      FROM pig_tuning WHERE item = 1
    chart: heatmap
    x: target when level
    series: more for each point behind
    y: share of wins
    low: ci_low
    high: ci_high
    baseline: 0.5
  - title: The games went where they were needed
    text: Settings that were clearly worse left the race early.
    sql: |
      SELECT "me.points" AS "target when level", "me.pace" AS "more for each point behind", trials AS games
      FROM pig_tuning WHERE item = 1
    chart: heatmap
    x: target when level
    series: more for each point behind
    y: games
