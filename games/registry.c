#include "games/game.h"

extern const Game concentration_game;

const Game *const registered_games[] = {
    &concentration_game,
    NULL,
};
