// Looks for prizes that need several particular draws at once, such as three sevens, and estimates their chances.
#pragma once

#include "runner/base/arena.h"
#include "runner/table/table.h"

enum { HUNTED_DRAWS = 64, MOST_OPTIONS = 256 };

typedef struct {
    int count, outcome;
    double chance;
} PathDraw;

// The first draws of a trial. As a source of chance it repeats those that still fit, and throws the others anew.
typedef struct {
    ChanceSource source;
    Stream spare;
    int length;
    int64_t drawn;
    bool is_strict; // a draw fits only if its outcome has the same chance, as at another point it may not
    int watched;
    double *odds; // optional: gets the weights of the watched draw's options
    PathDraw draws[HUNTED_DRAWS];
} Path;

typedef struct {
    Path path;
    int metric;
    double excess; // how far the metric lay above its usual values, or below them
    double leap;   // that excess, over the next smaller one that was known
    double chance; // roughly, of coming about as far
} Prize;

// As table_play, and adds the instructions that the script ran to a count.
typedef bool CountedPlay(Table *table, uint64_t seed, uint64_t trial, int64_t *instructions);

// Of Prize. Each path is of the given trial. The work is in proportion to the real `trials`, within limits.
GArray *hunt_prizes(Table *table, CountedPlay *play, uint64_t seed, uint64_t trial, int64_t trials);
