description: A run of which the store holds one shard
game: die.lua
method: both
trials: 100
