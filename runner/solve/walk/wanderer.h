// Follows one way through a game, as a guide chooses. All looking ahead is done with this.
#pragma once

#include "runner/solve/outcomes/guide.h"
#include "runner/solve/walk/walk.h"

typedef struct {
    int64_t moves, choices, bytes; // the last of the positions that they led to
    int64_t instructions;          // of those that were metered
} Effort;

typedef struct {
    Walk *walk;
    GString *at, *to;
    bool is_at_start, is_entered;
    bool has_failed; // on some way that it chose, so that it took another
    bool is_metered;
    Effort effort;
} Wanderer;

typedef enum { MOVE_ENDS_GAME, MOVE_ENDS_STEP, MOVE_IS_WITHIN_STEP } Move;

Wanderer wanderer_new(Walk *walk);
void wanderer_clear(Wanderer *wanderer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Wanderer, wanderer_clear)

// NULL is the start of the game. Nothing else may use the walk's stepper until it is placed again.
void wanderer_place(Wanderer *wanderer, const Position *position);

// Finds where a move leads, in `to`, and stays where it is. A move on which the walk halts ends the game.
Move wanderer_try(Wanderer *wanderer, Guide *guide);

// Makes the move that was last tried.
void wanderer_go(Wanderer *wanderer);
