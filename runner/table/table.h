// The runner's side of the table that rules are played at.
#pragma once

#include "games/core/stream.h"
#include "runner/table/totals.h"

#define TOO_MANY_ROWS "the point has more than 10,000,000 rows, which is the limit for a run"
#define MIXED_USE "%s is given to both t:add and t:observe; a metric is a mean over trials or over observations"

typedef enum {
    SOURCE_REAL_DICE,  // a person throws them
    SOURCE_ENUMERATOR, // every outcome in turn
    SOURCE_LUCK,       // of side trials; it leaves the seats their own streams
} SourceKind;

// Decides chance in place of the generator.
typedef struct ChanceSource ChanceSource;
struct ChanceSource {
    SourceKind kind;
    // An index below the count. The weights are NULL where all are equally likely.
    int (*pick)(ChanceSource *source, int count, const uint64_t *weights);
    // Optional: takes the amounts, exactly, in place of the totals.
    void (*add)(ChanceSource *source, Key key, Ratio amount);

    // Only the enumerator has the rest.
    void (*dice)(ChanceSource *source, int count, int sides, int *faces);
    int (*pick_large)(ChanceSource *source, int count, mpz_srcptr weights,
                      mpz_srcptr total); // they must stay as they are
    // Deals at least one entry of a list, by ascending places. `runs` has, by place, how many equal entries start
    // there. It may be NULL, since they are seldom needed; if they are, this gives false.
    bool (*hand)(ChanceSource *source, const uint64_t *runs, int size, int count, int *places);
    // As for table_pick_inexact and table_add_inexact.
    int (*pick_inexact)(ChanceSource *source, int count, const uint64_t *rounded, const double *weights);
    void (*add_inexact)(ChanceSource *source, Key key, double amount);
    bool (*at)(ChanceSource *source, void *state, size_t size); // as for table_at
    bool plays_whole_games;                                     // so the bots of a Lua game can take part
};

typedef struct Offers Offers;

typedef struct Narrator Narrator;
struct Narrator {
    void (*say)(Narrator *narrator, const char *line);
    void (*confide)(Narrator *narrator, int seat, const char *line); // optional: a line for that seat's person alone
};

// Is told of all that the seats of a Lua game see and do.
struct Onlooker {
    void (*start)(Onlooker *onlooker);                             // before each game
    void (*see)(Onlooker *onlooker, int seat, const Event *event); // the seat may be EVERY_SEAT
    // A choice, by its place among the legal actions from 0, once it is made and before the game goes on.
    void (*notice)(Onlooker *onlooker, Seat *seat, const View *view, int place);
    void (*free)(Onlooker *onlooker);
    void (*end)(Onlooker *onlooker); // optional: once a game is over; it may be called twice
};

// Completes one that has only `notice`.
Onlooker *onlooker_of_choices(Onlooker *onlooker);

// What a bot may say of the view that it has just answered, so that the answer can be memoized.
typedef struct {
    enum {
        MEMO_NONE,
        MEMO_SAME, // it will always answer so
        MEMO_MIX,  // it will always answer as `draw_from` does, given `mix`
    } kind;
    int mix;
    int (*draw_from)(Seat *seat, int mix); // gives the place of an action among the legal ones
} MemoHint;

// A seat with what the runner keeps for it.
typedef struct {
    Seat seat;
    Stream stream;
    bool stream_open;
    const Seat *memory_owner; // the first seat of a bot that shares its memory; else this one
    MemoHint hint;
} Chair;

static inline MemoHint *seat_hint(Seat *seat) { return &((Chair *)seat)->hint; }

// Someone who is shown events.
typedef struct {
    void (*see)(Seat *seat, const Event *event);
    Seat *seat;
} Listener;

struct Table {
    const Plan *plan;
    ChanceSource *source; // may be set after table_new
    Narrator *narrator;   // likewise
    GArray *choices;      // if they are kept; of int: the place of each choice that a Lua game has had in this trial
    Onlooker *onlooker;   // from the plan
    Offers *offers;       // if the game has the metrics of `choices`
    bool stopped;
    char *failure; // why it stopped, if that was a fault
    bool declined; // the fault is only that the game cannot be enumerated
    Totals totals;
    MetricUse *uses;    // by metric: what a script has done with it, in any trial at this table
    const bool *wanted; // by series; if set, the values of observations are counted for the distributions among them
    void *instance;     // the game's own

    uint64_t seed, trial;
    uint64_t plays; // how many trials it has begun
    Stream chance;
    int64_t steps_left; // none once it has stopped

    Chair *chairs;
    Seat **listeners;  // those that see events, one for each memory; ends with NULL
    Listener audience; // stands for them all
    int *legal;

    char *memory; // handed out from the start; what did not fit is in `overflow` until the next trial
    size_t memory_size, memory_used;
    GPtrArray *overflow;
};

Table *table_new(const Plan *plan);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

// Plays a trial, counted from 0, into the totals. False if the table stopped, with `failure` set if by a fault.
bool table_play(Table *table, uint64_t seed, uint64_t trial);

// The part of that which readies the table itself, for a caller that plays the rules.
void table_begin(Table *table, uint64_t seed, uint64_t trial);

// Stops the table with no fault, as when a person quits.
void table_stop(Table *table);

__attribute__((cold)) void table_overrun(Table *table);

// Spends one of the trial's steps, or fails.
static inline bool table_step(Table *table) {
    if (G_LIKELY(--table->steps_left >= 0)) return true;
    table_overrun(table);
    return false;
}

// Fails the table if a total is outside its metric's range, and returns that metric; else -1. table_play ends with it.
int table_check_ranges(Table *table);

// Whether a total that has just been added to is now outside its range.
bool table_strays(Table *table, Key key);

// For numbers that are no simple fractions. A simulation draws by the `rounded` weights, and keeps nine digits
// of the amount. An enumeration takes the doubles as they are, and gives no fraction for what rests on them.
int table_pick_inexact(Table *table, const uint64_t *rounded, const double *weights, int count);
void table_add_inexact(Table *table, Key key, double amount);

// Notes that a script adds to a metric, or observes it. False if it has done the other.
static inline bool table_use(Table *table, int metric, MetricUse use) {
    if (G_UNLIKELY(table->uses[metric] == USE_NONE)) table->uses[metric] = use;
    return table->uses[metric] == use;
}

// Whether one observation lies within its metric's range.
bool table_can_observe(const Table *table, int metric, double value);

// One such observation. `fraction` is its value as a fraction; NULL if it has none, or that was not worked out since
// the table only simulates.
void table_observe(Table *table, int metric, int64_t item, int64_t item2, double value, const Ratio *fraction);

// Fails the table, and gives false, unless a metric's value can be counted in its distribution.
bool table_can_distribute(Table *table, Key key, Wide value, double remainder);

static inline bool table_enumerating(const Table *table) {
    return table->source && table->source->kind == SOURCE_ENUMERATOR;
}

// An enumeration shuffles a list that has counts[kind] equal entries of each kind by dealing its places one by one, so
// that each order that can be told from the others comes up once. table_admit_shuffle declines if those are too many,
// as they always are with MOST_SHUFFLED_KINDS. table_deal gives the kind for the next place, and takes one of it.
enum { MOST_SHUFFLED_KINDS = 21 };
bool table_admit_shuffle(Table *table, const uint64_t *counts, int kinds);
int table_deal(Table *table, uint64_t *counts, int kinds);

// Stops an enumeration that cannot go on through no fault of the game.
void table_decline(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Narrates a line to the person at a seat, or to all for EVERY_SEAT.
void table_confide(Table *table, int seat, const char *line);

void table_keep_choices(Table *table);
static inline bool table_notes_choices(const Table *table) { return table->onlooker || table->choices; }
void table_note_choice(Table *table, int seat, const View *view, int place);

Stream *seat_stream(Seat *seat);

// Seats the bots, starts them for a trial, sums up what they did in it, and sends them away. For table.c.
void seats_open(Table *table);
void seats_start(Table *table);
void seats_end(Table *table);
void seats_close(Table *table);
