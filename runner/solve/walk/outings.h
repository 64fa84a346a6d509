// Plays the random games of a census, on the crew. What a game does and costs depends on its route alone.
#pragma once

#include "runner/solve/outcomes/guide.h"
#include "runner/solve/walk/walk.h"

typedef struct {
    int number; // which seeds it
    Lean lean;
    Position start;    // with no bytes for the start of the game
    int length;        // in states that count
    size_t least_size; // of those, in bytes
    bool counts_starts, stays_within_step, goes_by_chance;
} Route;

// Where a move led.
typedef struct {
    Position state;
    bool ends_step, counts;
    double ways; // the guide's
} Stop;

typedef struct {
    GArray *stops;
    int length;
} Outing;

typedef struct Outings Outings;

// It borrows the walk, whose stepper it uses.
Outings *outings_new(Walk *walk);
void outings_free(Outings *outings);

// Work is counted in these parts of an ordinary move. One that is heavy has a part for so many instructions.
enum { WORK_OF_A_MOVE = 16, INSTRUCTIONS_FOR_WORK = 64 };
int64_t outings_work(const Outings *outings);
int64_t outings_price(const Outings *outings); // of a move, on average

// Gives one for each route, which is good until the next call; or NULL, with the walk halted. Each is cut short once
// it has taken about this much work.
const Outing *outings_play(Outings *outings, const Route *routes, int count, int64_t most_work);
