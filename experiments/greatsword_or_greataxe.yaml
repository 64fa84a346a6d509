description: Which hits harder, a greatsword's 2d6 or a greataxe's d12?
game: dice
cases:
  greataxe: {roll: d12}
  greatsword: {roll: 2d6}
  greataxe with rerolls: {roll: d12ro<=2}
  greatsword with rerolls: {roll: 2d6ro<=2}
trials: 100000
method: both
distribution: [total]
expect:
  - {metric: total, where: {label: greataxe}, value: 13/2}
  - {metric: total, where: {label: greatsword}, value: 7}
  - {metric: total, where: {label: greataxe with rerolls}, value: 22/3}
  - {metric: total, where: {label: greatsword with rerolls}, value: 25/3}
  - {metric: total.distribution, item2: 12, where: {label: greatsword with rerolls}, value: 4/81}
report:
  - title: The greatsword does half a point more
    text: >
      Its mean is {sword} against {axe}. Rerolling ones and twos once widens the lead to a whole point, since it has two
      dice to reroll.
    facts: |
      SELECT round(max(value) FILTER (WHERE label = 'greatsword'), 2) AS sword,
             round(max(value) FILTER (WHERE label = 'greataxe'), 2) AS axe
      FROM greatsword_or_greataxe WHERE method = 'exact' AND metric = 'total'
    sql: |
      SELECT label AS weapon, value AS damage, ci_low, ci_high, method
      FROM greatsword_or_greataxe WHERE metric = 'total'
    chart: bar
    x: weapon
    y: damage
    low: ci_low
    high: ci_high
  - title: The greataxe is likelier to do 9 or more
    text: It does so {axe}% of the time, and the greatsword {sword}%. With rerolls it leads only at 11 and 12.
    facts: |
      SELECT round(100 * sum(value) FILTER (WHERE label = 'greatsword'), 1) AS sword,
             round(100 * sum(value) FILTER (WHERE label = 'greataxe'), 1) AS axe
      FROM greatsword_or_greataxe WHERE method = 'exact' AND metric = 'total.distribution' AND item2 >= 9
    sql: |
      SELECT item2 AS damage, label AS weapon, sum(value) OVER (PARTITION BY label ORDER BY item2 DESC) AS "at least"
      FROM greatsword_or_greataxe WHERE metric = 'total.distribution' AND method = 'exact' ORDER BY damage, weapon
    chart: line
    x: damage
    y: at least
    series: weapon
