// A stepper whose positions leave out the state, so that the steps of many starts can share them.
//
// The state is cut into *cells*, and a start is a number for the value of each. A position holds the rest, with what
// has been written to the cells since the step began. Its transitions depend on it and on the cells that they read, and
// on nothing else. Reads that only feed a view or narration do not count.
#pragma once

#include "games/core/interner.h"
#include "runner/solve/model/stepper.h"

enum { MOST_CELLS = 64 };
enum { MOST_CUTS = 100 }; // after so many calls of `recut`, a caller does without sharing
typedef uint16_t CellValue;

// Where a transition ends a step, its `to` is a list of these.
typedef struct {
    uint16_t cell;
    CellValue value;
} Change;

struct Sharer {
    // It is never entered at the game's start, and `blame` takes starts as their cells. Freeing it frees the sharer.
    Stepper base;
    int width;              // how many cells there are
    const CellValue *cells; // the caller sets them before it enters a position
    uint64_t read;          // a bit for each cell that has been read since then

    // Cuts up a position of the stepper that this one was made from. The rest is good until the next call.
    bool (*split)(Sharer *sharer, Position whole, CellValue *cells, Position *rest);
    // Puts a start together again, likewise.
    Position (*join)(Sharer *sharer, const CellValue *cells);
    // After `split` has failed or `next` has halted, which they do if the state no longer fits its cells. True if it is
    // now cut in a better way, which makes all cells and positions void.
    bool (*recut)(Sharer *sharer);
    // For another thread: one with the same cut, positions and values of cells, until either is cut anew.
    Sharer *(*copy)(const Sharer *sharer);
};

static inline void sharer_free(Sharer *sharer) { stepper_free(&sharer->base); }
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sharer, sharer_free)

// Puts together all these starts, which are kept as their cells. Each keeps its number.
Interner *sharer_join_all(Sharer *sharer, const Interner *starts, int threads);
