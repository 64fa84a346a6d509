// Works out what each node of a tape is worth under the best play, from what its leaves are worth.
#pragma once

#include "runner/solve/graph/gains.h"
#include "runner/solve/steps/steps.h"

// So many starts with the same tape are appraised at once, where values have one column.
enum { LANES = 8, PAIRS = LANES / 2 };

// Two lanes. Every processor has vectors of this size.
typedef double Pair __attribute__((vector_size(2 * sizeof(double)), aligned(sizeof(double)), may_alias));
#define FOR_PAIRS _Pragma("GCC unroll 4") for (int pair = 0; pair < PAIRS; pair++)

// A value has a column for each side; but of two opposed sides only the first has one, which the other wants low.
static inline int gains_columns(const Gains *gains) { return gains->opposed ? 1 : gains->sides; }

static inline int gains_column_of(const Gains *gains, int seat) { return gains->opposed ? 0 : gains->side_of[seat]; }
static inline double gains_sign_of(const Gains *gains, int seat) {
    return gains->opposed && gains->side_of[seat] ? -1 : 1;
}

// What a value in the seat's column comes to for the seat, before the end of the game.
static inline double gains_for_seat(const Gains *gains, int seat, double value) {
    return gains_sign_of(gains, seat) < 0 ? gains->total - value : value;
}

// A seat may as well take any action whose value in its column, times its sign, is at least this.
static inline double gains_good_enough(const Gains *gains, int seat, double best) {
    return gains_sign_of(gains, seat) * best - gains_tolerance(gains, gains_column_of(gains, seat), best);
}

// For one thread. All zeros but for the first two is a fresh one.
typedef struct {
    const Gains *gains; // of the lists of the tapes' rewards
    const Tapes *tapes;
    const Tape *tape;
    int width;     // the numbers in a slot: columns or lanes
    int lane;      // that the functions on one node go by
    double *slots; // by the `to` of an edge, which may be negative
    double *flows; // likewise
    double *room;
    size_t room_size;
} Appraiser;

void appraiser_clear(Appraiser *appraiser);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Appraiser, appraiser_clear)

// Makes room for the slots and the flows of a tape. Doing so again moves neither.
void appraiser_turn_to(Appraiser *appraiser, const Tape *tape, int width);

// `values` are by start and column. The result is in slot 0.
void appraise(Appraiser *appraiser, const Tape *tape, const Leaf *leaves, const double *values);

// Takes the first of these starts, and as many of the next as can share lanes with it. Gives how many that is.
int appraise_starts(Appraiser *appraiser, const Steps *steps, const int *starts, int count, const double *values);

static inline double appraised_slot(const Appraiser *appraiser, int to, int column) {
    return appraiser->slots[(ptrdiff_t)to * appraiser->width + appraiser->lane + column];
}

static inline double appraised_edge(const Appraiser *appraiser, const Edge *edge, int column) {
    return gains_of(appraiser->gains, edge)[column] + appraised_slot(appraiser, edge->to, column);
}

// The first good edge of a decision, by its place in the tape.
static inline const Edge *appraised_choice(const Appraiser *appraiser, int place) {
    const TapeNode *node = appraiser->tape->nodes[place];
    int column = gains_column_of(appraiser->gains, node->seat);
    const Edge *edge = node->edges, *last = edge + node->count - 1;
    double sign = gains_sign_of(appraiser->gains, node->seat),
           enough = gains_good_enough(appraiser->gains, node->seat, appraised_slot(appraiser, place, column));
    if (node->has_rewards)
        while (edge < last && sign * appraised_edge(appraiser, edge, column) < enough) edge++;
    else
        while (edge < last && sign * appraised_slot(appraiser, edge->to, column) < enough) edge++;
    return edge;
}

// Sets the flows to the chance that the very best edges lead to each node and leaf. Adds what is gained on the way to
// `gained`, by column.
void appraiser_follow_best(Appraiser *appraiser, double *gained);

// One for each worker, far enough apart not to share a line of the cache. Clearing leaves the list to free.
Appraiser **appraisers_new(int count, const Gains *gains, const Tapes *tapes);
void appraisers_clear(Appraiser **appraisers, int count);
