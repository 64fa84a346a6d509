game: grid.lua
params: {seats: optimal}
method: exact
strategy: true
