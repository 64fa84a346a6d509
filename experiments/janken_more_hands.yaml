description: Do more hands help a group to pick its winner sooner?
game: janken
params:
  step: 2rad
sweep:
  hands: [3, 4, 5, 6, 7, 30]
  players: 2..30
method: exact
metrics: [rounds]
expect:
  - {metric: rounds, where: {hands: 3, players: 5}, value: 157/35}
  - {metric: rounds, where: {hands: 6, players: 5}, value: 195599/58905}
  - {metric: rounds, where: {hands: 30, players: 5}, value: 3.26271693057}
report:
  - title: Thirty hands help up to six players
    text: >
      With 30 hands two people hardly ever tie, and need {many} rounds in place of {few}. But a winner needs all the
      other hands within half a circle, which soon becomes rare: from seven players on, three hands are quicker.
    facts: |
      SELECT round(max(value) FILTER (WHERE hands = 30), 2) AS many,
             round(max(value) FILTER (WHERE hands = 3), 2) AS few
      FROM janken_more_hands WHERE players = 2
    sql: |
      SELECT players, value AS rounds, hands || ' hands' AS game FROM janken_more_hands
      WHERE players <= 8 AND hands IN (3, 5, 30) ORDER BY hands, players
    chart: line
    x: players
    y: rounds
    series: game
  - title: A large group is quickest with five hands
    text: >
      With five hands, hand 4 beats all the others but one, so rounds end more often. Thirty people need {five} rounds
      with five hands, {three} with three, and {thirty} with thirty.
    facts: |
      SELECT format('%,d', round(max(value) FILTER (WHERE hands = 5))) AS five,
             format('%,d', round(max(value) FILTER (WHERE hands = 3))) AS three,
             format('%,d', round(max(value) FILTER (WHERE hands = 30))) AS thirty
      FROM janken_more_hands WHERE players = 30
    sql: |
      SELECT players, value AS rounds, hands || ' hands' AS game
      FROM janken_more_hands ORDER BY hands, players
    chart: line
    x: players
    y: rounds
    series: game
