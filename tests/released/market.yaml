description: A Lua game, simulated and exact, compared, with a distribution and kept trials
game: market.lua
cases:
  plain: {taxed: false}
  winter: {season: winter, luck: 1/3}
compare: {label: plain}
distribution: [windfalls]
method: both
keep: 2
trials: 501
