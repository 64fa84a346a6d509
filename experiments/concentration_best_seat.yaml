description: Which seat is best in Concentration, for 2 to 22 players?
game: concentration
sweep: {players: 2..22}
trials: 1e6
metrics: [win, pairs]
expect:
  - {metric: win, item: 2, where: {players: 3}, value: 0.33900648921}
  - {metric: pairs, item: 5, where: {players: 6}, value: 5.34536776254}
  - {metric: pairs, item: 17, where: {players: 22}, value: 2.82300315183}
report:
  - title: Sit where turn 17 falls
    text: >
      At every table the best seat is the one that plays turn 17, the richest of the game. Each cell is a seat's share
      of the wins as a multiple of the fair share.
    sql: |
      SELECT item AS seat, players, value * players AS "wins against a fair share",
             format('%.1f', value * players) AS multiple
      FROM concentration_best_seat WHERE metric = 'win' ORDER BY players, item
    chart: heatmap
    x: seat
    series: players
    y: wins against a fair share
    cell: multiple
    baseline: 1
  - title: The best seat wins about a quarter of the games, however many play
    text: From 5 players to 22 it wins between {least}% and {most}%, while the fair share falls from 20% to under 5%.
    facts: |
      SELECT round(100 * min(best)) AS least, round(100 * max(best)) AS most
      FROM (SELECT max(value) AS best FROM concentration_best_seat WHERE metric = 'win' AND players >= 5 GROUP BY players)
    sql: |
      SELECT players, 'best seat' AS seat, max(value) AS "share of wins"
      FROM concentration_best_seat WHERE metric = 'win' GROUP BY players
      UNION ALL
      SELECT DISTINCT players, 'fair share', 1.0 / players FROM concentration_best_seat
    chart: line
    x: players
    y: share of wins
    series: seat
