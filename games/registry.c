#include "games/game.h"

extern const Game concentration_game, gomoku_position_game, quantum_gomoku_game, janken_game, janken_match_game,
    speed_game, speed_piles_game, dice_lottery_game, dice_game;

const Game *const registered_games[] = {
    &concentration_game, &gomoku_position_game, &quantum_gomoku_game, &janken_game, &janken_match_game,
    &speed_game,         &speed_piles_game,     &dice_lottery_game,   &dice_game,   NULL,
};
