// Stands behind a table and decides every chance event, so that each path through a stretch of play comes up once. It
// gathers a path's chance and rewards into a transition.
#pragma once

#include "runner/solve/model/stepper.h"
#include "runner/solve/outcomes/guide.h"
#include "runner/solve/outcomes/paths.h"
#include "runner/table/table.h"

typedef struct {
    ChanceSource source; // its `at` is the owner's to set
    Table *table;
    Paths paths;
    int64_t paths_played;
    int64_t least_paths;   // once probes have shown that they are too many
    int outcomes, to_skip; // of the first chance event: all, and those that the next path passes over
    GArray *rewards;
    Fraction large_chance;

    // While it is following, the events are these and no rewards count. The table stops if they run out.
    GArray *route; // of int
    guint followed;
    bool is_following;

    Guide *guide; // if it is set, it chooses the one path that is played, which has a depth but no forks
} Enumerator;

// Becomes the source of the table, which stays the caller's. `wanted` is as in a Table, and may be NULL.
void enumerator_init(Enumerator *enumerator, Table *table, const bool *wanted);
void enumerator_clear(Enumerator *enumerator);

// Turns to another stretch of play.
void enumerator_restart(Enumerator *enumerator);

// Readies the next path, which the caller then plays. False if there is none.
bool enumerator_advance(Enumerator *enumerator);
void enumerator_repeat(Enumerator *enumerator); // the same one again

// Chance events that follow each other with nowhere to stop may have far too many paths, of which no one event tells.
// So now and then, between two paths, some are played at random. `play` sets the guide, and is false if the game fails.
static inline bool enumerator_wants_probes(const Enumerator *enumerator) {
    enum { MANY_PATHS = 512 };
    int64_t played = enumerator->paths_played;
    return played >= MANY_PATHS && enumerator->paths.length > 1 && !(played & (played - 1));
}
void enumerator_probe(Enumerator *enumerator, bool (*play)(void *context, Guide *guide), void *context);

// Appends some forks of the path just played, as a route has them. The one at `to` is not among them.
void enumerator_record(const Enumerator *enumerator, int from, int to, GArray *route);

// The path just played, all but where it leads.
void enumerator_describe(Enumerator *enumerator, Transition *transition);
