game: ../../tests/released/risk.lua
params: {attackers: 10, defenders: 10}
trials: 1000
