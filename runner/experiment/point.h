// One combination of an experiment's values. Cases vary slowest, then the axes in their order.
#pragma once

#include "runner/bots/preparation.h"
#include "runner/experiment/experiment.h"

typedef struct {
    const Experiment *experiment; // the version that it plays
    int index;                    // among the points of the experiment that it was asked of
    const char *label;
    Value *values;      // by setting
    const Node **nodes; // likewise
    Player *players;
    Plan *plan;
    GString *identity; // empty until point_identify, which each of its keys calls
    Arena *arena;      // holds the point, and the changes to its card lists
} Point;

static inline int64_t place_of(const Experiment *experiment, int index) {
    return experiment->listed ? experiment->listed[index] : index;
}

// The version of the game that plays a place of the sweep.
const Experiment *version_at(const Experiment *experiment, int64_t place);

// With `checking`, its plan has shapes but cannot be played. NULL if the game refuses the values.
Point *point_new(const Experiment *experiment, int index, bool checking, GError **error);
// Any point of the sweep, listed or not. Its index is -1.
Point *point_at(const Experiment *experiment, int64_t place, bool checking, GError **error);
void point_free(Point *point);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Point, point_free)

// point_checks.c: all that a point must pass before it is played. `passed` is a set of strings that it owns, by which
// points with the same rules and seats are tested once.
bool point_check(const Point *point, GHashTable *passed, GError **error);

typedef enum {
    FOR_PLAY,   // only what the bots need
    FOR_ADVICE, // the best play too
    FOR_TRIALS, // whatever the experiment measures too
} Purpose;

// For a plan of the experiment's game; NULL if it needs none.
Preparation *preparation_for(const Experiment *experiment, const Plan *plan, Purpose purpose);

// The index of the point that this one is compared with; its own if there is none.
int point_baseline(const Point *point);

bool point_matches(const Point *point, guint expectation);

// Every setting, as a JSON object.
char *point_json(const Point *point);

// What sets it apart from the other points, such as "short deck, players=3". Empty if it is the only one.
char *point_describe(const Point *point);
char *point_describe_part(const Point *point, bool across); // by the factors of `across`, or by the others

// "key=value" for an axis that has several values; else NULL.
char *point_axis_assignment(const Point *point, guint nth);

// The values are a point's, which its plan has as its `params`.
Player entrant_player(const Experiment *experiment, int entrant, const Value *values);

// point_identity.c. A player is a bot with its options and bans, and a seat has what the bot practises on too.
void identify_values(GString *out, const Param *table, const Value *values);
void identify_player(GString *out, const Player *player);
void identify_seat(GString *out, const Experiment *experiment, const Plan *plan, int seat);

// Appends all that its games depend on: the rules, the values, and the bots in the seats, whatever they are called.
void point_identify(const Point *point, GString *out);

// The shell command that replays one of its trials, counted from 0.
char *point_replay_command(const Point *point, uint64_t trial);
