// Cuts a game's state into cells.
//
// The state itself is a *holder*, and so is each small table in it that has kept its place and its keys so far. Any
// other entry of a holder is a cell, whatever it has in it. The bots' memories are one more cell, the last.
//
// Where the state no longer fits, these functions note a cut that will, and give up.
#pragma once

#include "runner/base/common_interner.h"
#include "runner/lua/stepper/position.h"
#include "runner/solve/model/sharer.h"

enum { MOST_HOLDERS = 32, NO_HOLDER = -1, NO_CELL = -1 };

// An entry of a holder. The first stands for the state.
typedef struct {
    int parent; // an entry
    RtValue key;
    bool is_holder;
} CutEntry;

typedef struct {
    RtValue key;
    int holder, cell; // what it is: one of these
} Part;

typedef struct {
    int entry;
    int first, end; // of its parts
    uint32_t listed;
    uint64_t cells; // a bit for each among those
    RtTable *table; // in the game at hand
} Holder;

typedef struct {
    Codec *codec;
    GArray *entries;
    bool is_outdated, is_hopeless;

    int holder_count, width;
    Holder holders[MOST_HOLDERS];
    Part parts[MOST_HOLDERS + MOST_CELLS];
    struct {
        int holder;
        RtValue key;
        CommonInterner values; // their bytes
        int last_number;       // whose value was last read, if that is no object or text; or -1
        RtValue last_value;
    } cells[MOST_CELLS];
    GString *bytes;
    GHashTable *met; // the tables of the cells that have been numbered since cells_check
} Cells;

void cells_init(Cells *cells, Codec *codec);
void cells_clear(Cells *cells);

// Gives new cells the cut of those of another runtime, and the same numbers for their values from now on.
void cells_copy(Cells *cells, const Cells *others);

// Takes up the cut that has been noted. False if there is none.
bool cells_recut(Cells *cells);

// Finds the holders in the runtime's state. The first time, that makes the cut.
void cells_bind(Cells *cells);

// Makes the runtime's state from these values.
void cells_build(Cells *cells, const CellValue *values);

// That the holders are still where they were, with no other keys. Fills in what each cell holds.
void cells_check(Cells *cells, RtValue *held);

// Makes a cell of it.
RT_LEAVES void cells_dissolve(Cells *cells, int holder);

// Between steps: the numbers of what a cell holds, and of the bots' memories.
CellValue cells_number(Cells *cells, int cell, RtValue value);
CellValue cells_number_memories(Cells *cells);
void cells_restore_memories(Cells *cells, const CellValue *values);

static inline int cells_holder_of(const Cells *cells, RtValue value) {
    for (int at = 0; value.tag == TAG_TABLE && at < cells->holder_count; at++)
        if (cells->holders[at].table == rt_as_table(value)) return at;
    return NO_HOLDER;
}

// The cell that has this key, as a bit; or 0.
uint64_t cells_at_key(const Cells *cells, int holder, RtValue key);

// Whether nothing can be changed through it.
static inline bool is_fixed_value(RtValue value) {
    return rt_is_scalar(value) || (value.tag == TAG_TABLE && rt_as_table(value)->access.writer == SIDE_NONE);
}
