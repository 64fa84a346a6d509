description: How many lands should a 60-card deck have?
game: ../scripts/games/opening_hand.lua
sweep:
  lands: 18..30
method: exact
expect: # worked out separately, from hypergeometric sums
  - {metric: good, where: {lands: 18}, value: 0.7173273056}
  - {metric: good, where: {lands: 24}, value: 0.8025589604}
  - {metric: good, where: {lands: 30}, value: 0.7010999658}
  - {metric: short, where: {lands: 24}, value: 0.1102538918}
report:
  - title: Play {lands} lands
    text: >
      A good start has three lands by turn 3 and six spells by turn 7. The player goes first, keeps seven cards with two
      to five lands, and takes at most two mulligans. With {lands} lands {percent}% of the starts are good, and one land
      more or fewer costs less than half a point.
    facts: |
      SELECT lands AS lands,
             round(100 * max(value)) AS percent
      FROM opening_hand WHERE metric = 'good'
    sql: SELECT lands, value AS "chance of a good start" FROM opening_hand WHERE metric = 'good'
    chart: line
    x: lands
    y: chance of a good start
  - title: Two ways to go wrong
    text: Up to 24, each further land prevents more starts that are short of lands than it floods.
    sql: SELECT lands, metric AS start, value AS chance FROM opening_hand WHERE metric IN ('short', 'flooded')
    chart: line
    x: lands
    y: chance
    series: start
