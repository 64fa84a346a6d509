description: A Lua game with Lua bots and the built-in random one
game: auction.lua
bots:
  bidder: {use: bidder.lua}
params: {seats: [bidder, random]}
sweep:
  bidder.margin: [1, 2]
compare: {bidder.margin: 1}
trials: 301
