// The record of some games: what was asked, what was chosen, and what came of it.
#pragma once

#include "runner/bots/learned/adviser/encoder.h"
#include "runner/solve/model/monitor.h"

// The tasks of one batch. Each has its own record, so their number is part of the method, and no setting.
enum { TASKS = 32 };

typedef struct {
    size_t first_term, first_end;
    int actions, chosen, seat;
    bool is_last;        // of its seat in its game
    bool was_sure;       // one action had nearly all the chance
    float chance, value; // as the policy that played saw them
    // What the seat got from here to its next decision. While the game goes on, these are its totals so far.
    double reward, guide;
} Sample;

// Of some numbers.
typedef struct {
    double count, sum, squares;
} Spread;

static inline void spread_add(Spread *spread, double value) {
    *spread = (Spread){spread->count + 1, spread->sum + value, spread->squares + value * value};
}

static inline void spread_join(Spread *spread, Spread more) {
    *spread = (Spread){spread->count + more.count, spread->sum + more.sum, spread->squares + more.squares};
}

static inline double spread_mean(Spread spread) { return spread.count > 0 ? spread.sum / spread.count : 0; }

static inline double spread_deviation(Spread spread) {
    double mean = spread_mean(spread);
    return spread.count > 0 ? __builtin_sqrt(MAX(0, spread.squares / spread.count - mean * mean)) : 0;
}

// What some games came to.
typedef struct {
    int64_t games, decisions, wins, endless;
    int64_t longest; // in one seat's decisions, of the games that ended
    bool has_rivals, has_chance;
    Spread gains, guides; // by seat and game
    Spread scores;        // of a match that measures: one for each deal
} Outcome;

typedef struct {
    GArray *samples, *ends;
    Terms terms;
    Novelties novelties;
    Outcome outcome;
    Halt halt;
} Episodes;

void episodes_init(Episodes *episodes);
void episodes_clear(Episodes *episodes);
void episodes_empty(Episodes *episodes);
void episodes_add(Episodes *episodes, const Question *question, Sample sample);

static inline Sample *episodes_sample(const Episodes *episodes, guint at) {
    return &g_array_index(episodes->samples, Sample, at);
}

static inline Question episodes_question(const Episodes *episodes, const Sample *sample) {
    return (Question){episodes->terms.at + sample->first_term,
                      &g_array_index(episodes->ends, uint32_t, sample->first_end), sample->actions};
}

// Of a batch's TASKS records, in their order.
Outcome batch_outcome(const Episodes *batch);
