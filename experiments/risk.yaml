description: Who wins a battle of Risk that is fought to the end?
game: ../scripts/games/risk.lua
cases:
  1 against 1: {attackers: 1, defenders: 1}
  3 against 2: {attackers: 3, defenders: 2}
  3 against 3: {attackers: 3, defenders: 3}
  5 against 5: {attackers: 5, defenders: 5}
  10 against 10: {attackers: 10, defenders: 10}
  30 against 30: {attackers: 30, defenders: 30}
trials: 10000
method: both
expect:
  - {metric: win, where: {label: 3 against 2}, value: 6610505/10077696}
  - {metric: win, where: {label: 10 against 10}, value: 0.5675928721}
  - {metric: win, where: {label: 30 against 30}, value: 0.6761136326}
report:
  - title: Large battles favour the attacker
    text: >
      Between equal armies the defender's ties matter most in small battles. From five a side the attacker's third die
      outweighs them, and 30 beat 30 in {percent}% of the battles.
    facts: |
      SELECT round(100 * max(value)) AS percent
      FROM risk WHERE method = 'exact' AND metric = 'win' AND attackers = 30
    sql: SELECT label AS armies, value AS "attacker wins", ci_low, ci_high, method FROM risk WHERE metric = 'win'
    chart: bar
    x: armies
    y: attacker wins
    low: ci_low
    high: ci_high
    baseline: 0.5
