// Follows one way through a game, as a guide chooses. All looking ahead is done with this.
#pragma once

#include "runner/solve/outcomes/guide.h"
#include "runner/solve/walk/walk.h"

// An ordinary move's, beside 1 for each of its choices. A heavy one has 1 for so many instructions.
enum { WORK_OF_A_MOVE = 16, INSTRUCTIONS_FOR_WORK = 64 };

typedef struct {
    Walk *walk;
    GString *at, *to;
    bool is_at_start, is_entered;
    bool has_failed; // on some way that it chose, so that it took another
    int64_t work;
    int64_t moves, next_metered; // fewer and fewer are metered, and the others are taken to be like the latest of those
    double instructions;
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
