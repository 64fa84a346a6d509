game: ../../../scripts/games/leduc_poker.lua
params: {seats: [optimal, random]}
method: exact
strategy: true
mistakes: true
