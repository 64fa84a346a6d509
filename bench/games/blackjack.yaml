game: blackjack.lua
trials: 1000
