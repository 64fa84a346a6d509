description: Do the deck and the house rules change who wins Concentration for two?
game: concentration
cases:
  54 cards: {jokers: 2}
  no jokers: {jokers: 0}
  32 cards: {ranks: 8, jokers: 0}
  8 pairs: {ranks: 8, copies: 2, jokers: 0}
  rank and colour: {match: rank_and_colour}
  colour alone: {match: colour}
  no extra turn: {extra_turn: false}
trials: 5e6
method: both
metrics: [win, tie, turns]
expect:
  - {metric: win, item: 1, where: {label: no jokers}, value: 0.501684086455}
  - {metric: tie, where: {label: no jokers}, value: 0.0999286718048}
  - {metric: tie, where: {label: 54 cards}, value: 0}
  - {metric: win, item: 1, where: {label: rank and colour}, value: 0.501702376566}
report:
  - title: Only matching by colour favours the second player
    text: >
      The first player wins between {least}% and {most}% with any usual deck, and {pairs}% with 8 pairs. When any two
      cards of one colour match, that falls to {colour}%.
    facts: |
      SELECT round(100 * min(value) FILTER (WHERE label NOT IN ('8 pairs', 'colour alone')), 1) AS least,
             round(100 * max(value) FILTER (WHERE label NOT IN ('8 pairs', 'colour alone')), 1) AS most,
             round(100 * max(value) FILTER (WHERE label = '8 pairs'), 1) AS pairs,
             round(100 * max(value) FILTER (WHERE label = 'colour alone'), 1) AS colour
      FROM concentration_decks WHERE method = 'exact' AND metric = 'win' AND item = 1
    sql: |
      SELECT label AS variant, 100 * value - 50 AS "first player's wins above 50%, in points",
             100 * ci_low - 50 AS low, 100 * ci_high - 50 AS high, method
      FROM concentration_decks WHERE metric = 'win' AND item = 1 ORDER BY method DESC, value DESC
    chart: bar
    x: variant
    y: first player's wins above 50%, in points
    low: low
    high: high
  - title: The jokers abolish ties
    text: They make 27 pairs, which two players cannot share evenly. Without them {tied}% of the games are tied.
    facts: |
      SELECT round(100 * max(value)) AS tied
      FROM concentration_decks WHERE method = 'exact' AND metric = 'tie' AND label = 'no jokers'
    sql: |
      SELECT label AS variant, round(max(value) FILTER (WHERE metric = 'tie'), 4) AS "chance of a tie",
             round(max(value) FILTER (WHERE metric = 'turns'), 1) AS turns
      FROM concentration_decks WHERE method = 'exact' GROUP BY label ORDER BY 2 DESC, 3
