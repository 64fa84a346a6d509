game: ../../scripts/games/five_of_a_kind.lua
trials: 1000
