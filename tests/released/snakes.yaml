description: A Lua game with a large loop
game: snakes_and_ladders.lua
method: both
trials: 201
