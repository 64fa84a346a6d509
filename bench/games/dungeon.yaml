game: dungeon.lua
trials: 1000
