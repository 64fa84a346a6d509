game: ../../../scripts/games/snakes_and_ladders.lua
trials: 5000
method: both
distribution: [throws]
