// Where one thread plays the games of a practice: tables at which *pupils* sit, each of which plays a given policy, or
// watches a teacher.
#pragma once

#include "runner/bots/learned/practice/episodes.h"
#include "runner/bots/learned/practice/practice.h"
#include "runner/lua/session/compilation.h"

typedef enum {
    SEATING_ALL,             // the policy has every seat
    SEATING_TABLE,           // it has the point's own, and the other bots stay
    SEATING_WATCHING,        // the teacher has every seat
    SEATING_AGAINST_RIVAL,   // it has each seat in turn on the same deal; the rest have another policy, or `random`
    SEATING_AGAINST_TEACHER, // likewise
} Seating;

// Games to be played.
typedef struct {
    Seating seating;
    const Policy *policy, *rival;
    const Policy *baseline; // if there is one, it plays each game too, and a score is the gain over it
    Surveyor *surveyor;     // if there is one, the pupils play at random and tell it what they see
    bool records;           // the policy's decisions
    int guide, guide_sign;  // as in PracticeOptions
    bool are_rivals;        // as far as is known
    uint64_t seed;
    int64_t decisions; // for each task, which plays whole games until the policy has made so many
} Match;

typedef struct Court Court;

Court *court_new(Compilation *compilation); // which may be NULL
void court_free(Court *court);

// Adds to the record, or sets its halt.
void court_play(Court *court, const Match *match, const PracticePoint *point, int task, Episodes *episodes);
