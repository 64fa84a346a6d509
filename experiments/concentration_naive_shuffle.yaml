description: What does the naive shuffle, which swaps each card with any card, change in Concentration?
game: concentration
sweep:
  shuffle: [uniform, naive_swap]
cases:
  3 pairs: {ranks: 3, copies: 2, jokers: 0}
  8 pairs: {ranks: 8, copies: 2, jokers: 0}
  4 ranks of 4: {ranks: 4, jokers: 0}
  54 cards: {ranks: 13}
trials: 3e6
method: both
metrics: [first_move_match, win]
expect:
  - {metric: first_move_match, where: {label: 3 pairs, shuffle: uniform}, value: 0.2}
  - {metric: first_move_match, where: {label: 3 pairs, shuffle: naive_swap}, value: 0.198281035665}
  - {metric: first_move_match, where: {label: 54 cards, shuffle: naive_swap}, value: 0.055552, within: 0.00015}
report:
  - title: The bias is real, and about one part in a hundred
    text: >
      On the small decks the first move finds a pair about 1% less often than after a fair shuffle. With 54 cards it
      does so a little more often, {naive}% against {fair}%, which takes millions of games to see.
    facts: |
      SELECT round(100 * max(value) FILTER (WHERE shuffle = 'naive_swap'), 2) AS naive,
             round(100 * max(value) FILTER (WHERE shuffle = 'uniform' AND method = 'exact'), 2) AS fair
      FROM concentration_naive_shuffle WHERE metric = 'first_move_match' AND label = '54 cards'
    sql: |
      SELECT label AS deck,
             100 * (naive.value / fair.value - 1) AS "change in first-move matches, %",
             100 * (naive.ci_low / fair.value - 1) AS low, 100 * (naive.ci_high / fair.value - 1) AS high, naive.method
      FROM concentration_naive_shuffle AS naive JOIN concentration_naive_shuffle AS fair USING (label, metric)
      WHERE metric = 'first_move_match' AND naive.shuffle = 'naive_swap' AND fair.shuffle = 'uniform'
            AND fair.method = 'exact'
      ORDER BY naive.copies, naive.ranks
    chart: bar
    x: deck
    y: change in first-move matches, %
    low: low
    high: high
