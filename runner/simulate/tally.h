// Sums over trials. They are whole numbers, so tallies merge exactly and in any order.
#pragma once

#include "runner/table/grid.h"

typedef struct {
    Wide sum;
    WideUnsigned squares;
    uint64_t carries;      // the squares' bits 128 to 191
    uint32_t high_carries; // and the rest
    bool came_up;
} Cell;

struct Tally {
    Grid grid;
    Cell *cells; // by slot
    size_t capacity;
    uint64_t trials;
    GHashTable *remainders; // by slot, as described below; NULL for none
    struct TrialLog *log;   // while a kernel is to give each trial too
};

Tally *tally_new(const Plan *plan, bool with_differences);
void tally_free(Tally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tally, tally_free)

void tally_make_room(Tally *tally); // for tally_cell

// Good until the next call.
static inline Cell *tally_cell(Tally *tally, Key key) {
    size_t slot = grid_slot(&tally->grid, key);
    if (G_UNLIKELY(slot >= tally->capacity)) tally_make_room(tally);
    return &tally->cells[slot];
}

Cell tally_get(const Tally *tally, Key key); // all zeros if it has not come up

// Gives each metric's use in the tallied trials, by metric, for the caller to free. If one was both added to and
// observed, which different threads may have seen, `mixed` is set to it unless it is NULL.
MetricUse *tally_uses(const Tally *tally, int *mixed);

static inline WideUnsigned upper_squares(const Cell *cell) {
    return (WideUnsigned)cell->high_carries << 64 | cell->carries;
}

static inline void cell_merge(Cell *cell, Wide sum, WideUnsigned squares, WideUnsigned upper) {
    cell->sum += sum;
    cell->came_up = true;
    upper += upper_squares(cell) + __builtin_add_overflow(cell->squares, squares, &cell->squares);
    cell->carries = (uint64_t)upper;
    cell->high_carries = (uint32_t)(upper >> 64);
}

void cell_get_squares(const Cell *cell, mpz_ptr squares);
void cell_add_many(Cell *cell, Wide amount, uint64_t times);

// Counts one trial's amount.
static inline void cell_add(Cell *cell, Wide amount) {
    int64_t low = (int64_t)amount;
    if (G_UNLIKELY((int64_t)(amount >> 64) != low >> 63)) {
        cell_add_many(cell, amount, 1);
        return;
    }
    cell->sum += amount;
    cell->came_up = true;
    WideUnsigned square = (WideUnsigned)((Wide)low * low);
    if (G_UNLIKELY(__builtin_add_overflow(cell->squares, square, &cell->squares)))
        cell->high_carries += ++cell->carries == 0;
}

// Both are of the same plan.
void tally_merge(Tally *into, const Tally *from);

// remainders.c: totals and tallies count in whole parts, which would lose the digits of a tiny amount. What rounding
// leaves of such an amount is its *remainder*. A tally keeps the remainders of a cell beside it, in whole numbers that
// are fine enough for any double, so they too merge exactly and in any order. What is to be added to a cell's sum and
// to its squares.
typedef struct {
    mpz_t sum, squares;
} Remainders;

// The functions that change remainders take a key that has its cell already.

// Corrects a trial that was counted as `amount`, and really came to that plus both remainders. All are in parts.
void remainders_count(Tally *tally, Key key, Wide amount, double remainder, double other);

const Remainders *remainders_find(const Tally *tally, Key key); // or NULL
void remainders_merge(Tally *tally, Key key, const Remainders *more);

// A cell's sum and squares in parts, remainders included.
void remainders_read_cell(const Tally *tally, Key key, mpq_ptr sum, mpq_ptr squares);
