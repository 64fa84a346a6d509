// All that rules may touch. Behind the table stands a generator, a person, or every outcome in turn.
//
// A table stops on a bot's error, a quit or a blown budget. It then gives harmless answers and records nothing, so
// rules need no error handling: each open-ended loop just asks table_going or table_at. Seats count from 1.
#pragma once

#include "games/core/metric.h"
#include "games/core/param.h"

#include <glib.h>

typedef struct Table Table;
typedef struct View View;
typedef struct Event Event;

// Marks a `play` that calls the table very often. Linking then takes the table's functions into it.
#define BUSY_RULES __attribute__((flatten))

// --- Going on

bool table_going(const Table *table);

// Like table_going, and promises that the future depends on these bytes alone, bots included. Enumeration merges
// equal states here, which is how it solves loops, and may overwrite the state to resume from another one. So rules
// call it from one place only, and the state has no padding or pointers.
bool table_at(Table *table, void *state, size_t size);

// Zeroed memory that lasts for this trial. Rules and bots own no other.
void *table_memory(Table *table, size_t size);

// Stops the table and fails the point.
void table_fail(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

// --- Chance

int table_below(Table *table, int count); // 0 to count - 1, equally likely
bool table_chance(Table *table, Ratio chance);
int table_pick(Table *table, const uint64_t *weights, int count); // the weights add up to between 1 and 2^63
void table_dice(Table *table, int count, int sides, int *faces);  // from 1, highest first; enumerated as a multiset
double table_wait(Table *table, double mean);                     // exponentially distributed

typedef struct {
    int *cards;
    int count;
    int detail_bits;
    bool *decided; // when enumerating: the positions that someone has looked at
} Deck;

// Shuffles the cards in place. Read them only through table_card, since enumeration decides a card when it is seen.
// It tries one card of each kind, and cards that differ only in their lowest `detail_bits` are of one kind.
Deck table_shuffle(Table *table, int *cards, int count, int detail_bits);
int table_card(Table *table, Deck deck, int index); // the index counts from 0

// --- Players

enum { EVERY_SEAT = 0, TOO_SLOW = -1 };

int table_ask(Table *table, int seat, const View *view); // always a legal action
void table_show(Table *table, int seat, const Event *event);
bool table_watched(const Table *table); // false if nobody looks at events, so that rules need not make them

// A person can be raced against the clock. table_race gives TOO_SLOW if `limit` seconds pass first, and otherwise any
// action that the game's screen reads, legal or not. It sets the seconds taken.
bool table_is_person(const Table *table, int seat);
int table_race(Table *table, int seat, const View *view, double limit, double *seconds);

// --- Metrics. Amounts add up over the trial. Adding 0 marks an open item as having come up.

void table_add(Table *table, int metric, int64_t item, int64_t amount);
void table_add_ratio(Table *table, int metric, int64_t item, int64_t item2, Ratio amount); // shares and reals only
void table_add_real(Table *table, int metric, int64_t item, double amount);                // for waits

// --- Narration: a line for `replay`, `play` and `draw`. Everyone at the table hears it.

bool table_narrating(const Table *table);
void table_narrate(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The arguments are evaluated only when someone listens.
#define table_say(table, ...) (table_narrating(table) ? table_narrate(table, __VA_ARGS__) : (void)0)
