// The seats whose chances a forecaster does not know share what is left of the win, in proportion to their own last
// chances.
#include "runner/bots/suspense.h"

#include "runner/bots/preparation.h"
#include "runner/table/endings.h"

#include <math.h>

enum { TENTHS = 10 };

// Chances this close are a tie.
static const double ROUNDING = 1e-9;

typedef struct {
    Onlooker base;
    Table *table;
    Onlooker *other;        // or NULL
    Forecaster *forecaster; // NULL before the first game, and where there is nothing to forecast
    bool has_started;
    double chances[MAX_PLAYERS]; // by seat, from 0: when it was last known
    GArray *leaders;             // by decision, of uint64_t: a bit for each seat that looked likeliest
} Suspense;

bool suspense_has_meaning(const Plan *plan) {
    return plays_to_win(plan->game) && plan->players > 1 &&
           (plan->game->aim.no_winner == NO_WINNER_DRAW || rehearse_wins(plan, false).has_rivals ||
            rehearse_wins(plan, true).has_rivals);
}

static void start(Onlooker *onlooker) {
    Suspense *suspense = (Suspense *)onlooker;
    suspense->leaders->len = 0;
    if (!suspense->has_started) suspense->forecaster = preparation_open_forecaster(suspense->table);
    suspense->has_started = !suspense->table->stopped;
    int players = suspense->table->plan->players;
    const double *shares = suspense->forecaster ? suspense->forecaster->shares : NULL;
    for (int at = 0; at < players; at++) suspense->chances[at] = shares ? shares[at] : 1.0 / players;
    if (suspense->other) suspense->other->start(suspense->other);
}

static void see(Onlooker *onlooker, int seat, const Event *event) {
    const Suspense *suspense = (Suspense *)onlooker;
    if (suspense->forecaster) suspense->forecaster->see(suspense->forecaster, seat, event);
    if (suspense->other) suspense->other->see(suspense->other, seat, event);
}

// `known` has NAN for the other seats. Where all may lose, what some seats lack need not go to the others.
static uint64_t find_leaders(Suspense *suspense, const double *known) {
    const Plan *plan = suspense->table->plan;
    double chances[MAX_PLAYERS], others = 0, best = 0, left = 1;
    int unknown = 0;
    for (int at = 0; at < plan->players; at++) {
        unknown += isnan(known[at]) != 0;
        if (isnan(known[at]))
            others += suspense->chances[at];
        else
            left -= suspense->chances[at] = CLAMP(known[at], 0, 1);
    }
    for (int at = 0; at < plan->players; at++) {
        chances[at] = suspense->chances[at];
        if (isnan(known[at]) && (plan->game->aim.no_winner != NO_WINNER_LOSS || others > left))
            chances[at] = left * (others > 0 ? chances[at] / others : 1.0 / unknown);
        best = MAX(best, chances[at]);
    }
    uint64_t leaders = 0;
    for (int at = 0; at < plan->players; at++) leaders |= (uint64_t)(chances[at] >= best - ROUNDING) << at;
    return leaders;
}

static void notice(Onlooker *onlooker, Seat *seat, const View *view, int place) {
    Suspense *suspense = (Suspense *)onlooker;
    if (suspense->other) suspense->other->notice(suspense->other, seat, view, place);
    if (!suspense->forecaster || suspense->table->stopped) return;
    double known[MAX_PLAYERS];
    for (int at = 0; at < suspense->table->plan->players; at++) known[at] = NAN;
    suspense->forecaster->reckon(suspense->forecaster, seat->number, view, place, known);
    g_array_append_vals(suspense->leaders, &(uint64_t){find_leaders(suspense, known)}, 1);
}

// Of the decisions from `first` up to `end`.
static void observe(const Suspense *suspense, Key key, const double *shares, uint64_t first, uint64_t end) {
    double sum = 0;
    for (uint64_t at = first; at < end; at++) {
        uint64_t leaders = g_array_index(suspense->leaders, uint64_t, at);
        double won = 0;
        for (uint64_t left = leaders; left; left &= left - 1) won += shares[__builtin_ctzll(left)];
        sum += won / __builtin_popcountll(leaders);
    }
    suspense->table->uses[key.series] = USE_OBSERVED;
    table_observe(suspense->table, (int)key.series, key.item, key.item2, sum / (double)(end - first), NULL);
}

// Each game counts once in each tenth. A decision that lies across several tenths is in all of them.
static void end(Onlooker *onlooker) {
    Suspense *suspense = (Suspense *)onlooker;
    const Plan *plan = suspense->table->plan;
    const Aim *aim = &plan->game->aim;
    uint64_t decisions = suspense->leaders->len;
    if (decisions == 0) return;
    double shares[MAX_PLAYERS];
    for (int at = 0; at < plan->players; at++)
        shares[at] = (double)totals_get(&suspense->table->totals, (Key){aim->metric, at + 1, NO_ITEM}).amount /
                     (double)FINE_PARTS;
    for (uint64_t tenth = 1; tenth <= TENTHS; tenth++)
        observe(suspense, (Key){aim->suspense, (int64_t)tenth, NO_ITEM}, shares, (tenth - 1) * decisions / TENTHS,
                (tenth * decisions + TENTHS - 1) / TENTHS);
    observe(suspense, (Key){aim->suspense + 1, NO_ITEM, NO_ITEM}, shares, 0, 1);
    suspense->leaders->len = 0;
}

static void free_suspense(Onlooker *onlooker) {
    Suspense *suspense = (Suspense *)onlooker;
    if (suspense->forecaster) suspense->forecaster->free(suspense->forecaster);
    if (suspense->other) suspense->other->free(suspense->other);
    g_array_unref(suspense->leaders);
    g_free(suspense);
}

Onlooker *suspense_new(Table *table, Onlooker *other) {
    Suspense *suspense = g_new(Suspense, 1);
    *suspense = (Suspense){
        {start, see, notice, free_suspense, end}, table, other, .leaders = g_array_new(false, false, sizeof(uint64_t))};
    return &suspense->base;
}
