// Puts the rows of a system into *waves*. No two rows of one wave have an entry for each other, so a sweep in either
// direction can take them side by side. All that lay left of the diagonal stays there, so sweeps lose none of their
// worth.
#pragma once

#include "runner/solve/equations/sparse_system.h"

// Within a wave, rows of equal lengths stand together, which spares the processor most of its wrong guesses.
typedef struct {
    int *order, *places;         // the rows by their new places, and the other way round
    int *firsts;                 // by wave and one more: its first place
    guint (*lengths)[TRIANGLES]; // by row: its entries on each side, in the new order
} RowWaves;

RowWaves row_waves_find(const System *system);
void row_waves_clear(RowWaves *waves);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowWaves, row_waves_clear)
