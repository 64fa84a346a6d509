description: Does Speed flow better with sums mod 13 than with the classic neighbours?
game: speed
sweep:
  rules: [mod13, classic]
  face_up: 1..8
trials: 3e5
metrics: [flips, plays, tie, seconds]
expect:
  - {metric: flips, where: {rules: mod13, face_up: 4}, value: 4.14, within: 0.01}
  - {metric: flips, where: {rules: classic, face_up: 4}, value: 5.635, within: 0.01}
  - {metric: plays, where: {rules: mod13, face_up: 4}, value: 39.575, within: 0.025}
  - {metric: plays, where: {rules: classic, face_up: 4}, value: 37.043, within: 0.025}
report:
  - title: Mod13 gets stuck less often
    text: >
      With four cards face up a game of Mod13 needs {mod13} flips, and the classic game {classic}. The classic game
      catches up only at eight cards.
    facts: |
      SELECT round(max(value) FILTER (WHERE rules = 'mod13'), 1) AS mod13,
             round(max(value) FILTER (WHERE rules = 'classic'), 1) AS classic
      FROM speed_mod13_or_classic WHERE metric = 'flips' AND face_up = 4
    sql: |
      SELECT face_up AS "cards face up", rules, value AS "flips in a game", ci_low, ci_high
      FROM speed_mod13_or_classic WHERE metric = 'flips'
    chart: line
    x: cards face up
    y: flips in a game
    series: rules
    low: ci_low
    high: ci_high
  - title: The usual game, with four cards face up
    text: Mod13 plays {more} more cards, in slightly less time.
    facts: |
      SELECT round(sum(iif(rules = 'mod13', value, -value)), 1) AS more
      FROM speed_mod13_or_classic WHERE metric = 'plays' AND face_up = 4
    sql: |
      SELECT metric, round(max(iif(rules = 'mod13', value, NULL)), 3) AS mod13,
             round(max(iif(rules = 'classic', value, NULL)), 3) AS classic
      FROM speed_mod13_or_classic WHERE face_up = 4 GROUP BY metric
