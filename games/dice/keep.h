// The ways of the best few of several equal dice.
#pragma once

#include "games/dice/ways.h"

// A die is a GArray of its faces, from the first to be kept to the last. Their scores may be in any order.
typedef struct {
    int64_t score;
    mpz_t ways;
} Face;

GArray *faces_new(void);
void faces_add(GArray *faces, int64_t score, mpz_srcptr ways); // joins the last face if that has the same score
void faces_reverse(GArray *faces);
Ways faces_ways(const GArray *faces); // of one throw's score

// The ways of each sum of the scores of the best `kept` of `dice` dice.
Ways keep_best(const GArray *faces, int dice, int kept, Watch watch);

// All that the work of keep_best depends on.
typedef struct {
    double faces;
    double span;  // from the least score to the most
    double steps; // places where a face has other ways than the one before it
    double bits;  // of all its ways together
} DieSize;

double keep_work(DieSize die, int dice, int kept);
