#include "runner/engine/tally.h"

#include <string.h>

Tally *tally_new(const Plan *plan, bool with_differences) {
    Tally *tally = g_new0(Tally, 1);
    grid_init(&tally->grid, plan, with_differences);
    tally->capacity = tally->grid.expected;
    tally->cells = g_new0(Cell, tally->capacity);
    return tally;
}

void tally_free(Tally *tally) {
    grid_clear(&tally->grid);
    g_free(tally->cells);
    g_free(tally);
}

Cell *tally_cell(Tally *tally, Key key) {
    size_t slot = grid_slot(&tally->grid, key);
    if (G_UNLIKELY(slot >= tally->capacity)) {
        size_t more = 16 + (tally->capacity - tally->grid.expected);
        tally->cells = g_renew(Cell, tally->cells, tally->capacity + more);
        memset(tally->cells + tally->capacity, 0, more * sizeof(Cell));
        tally->capacity += more;
    }
    return &tally->cells[slot];
}

void cell_add_many(Cell *cell, Wide amount, uint64_t times) {
    WideUnsigned size = amount < 0 ? -(WideUnsigned)amount : (WideUnsigned)amount;
    if (size <= UINT32_MAX) {
        cell_merge(cell, amount * times, (WideUnsigned)((uint64_t)size * (uint64_t)size) * times, 0);
        return;
    }
    mp_limb_t limbs[2] = {(uint64_t)size, (uint64_t)(size >> 64)}, square[4];
    mpn_sqr(square, limbs, 2);
    mpn_mul_1(square, square, 4, times);
    cell_merge(cell, amount * times, (WideUnsigned)square[1] << 64 | square[0],
               (WideUnsigned)square[3] << 64 | square[2]);
}

void tally_repeat(Tally *tally, int metric, int64_t item, Wide amount, uint64_t times) {
    if (times) cell_add_many(tally_cell(tally, (Key){metric, item, NO_ITEM}), amount, times);
}

void tally_moments(Tally *tally, int metric, int64_t item, Wide sum, WideUnsigned squares) {
    cell_merge(tally_cell(tally, (Key){metric, item, NO_ITEM}), sum, squares, 0);
}

Wide fine_parts(int64_t num, int64_t den) {
    if (den == 1) return (Wide)num * FINE_PARTS;
    if (num == 1) return (FINE_PARTS + den / 2) / den;
    return ((Wide)num * FINE_PARTS + (num < 0 ? -den : den) / 2) / den;
}

void tally_merge(Tally *into, const Tally *from) {
    into->trials += from->trials;
    for (size_t slot = 0; slot < grid_size(&from->grid); slot++) {
        const Cell *cell = &from->cells[slot];
        if (!cell->came_up) continue;
        Cell *target = slot < from->grid.expected ? &into->cells[slot] : tally_cell(into, grid_key(&from->grid, slot));
        cell_merge(target, cell->sum, cell->squares, upper_squares(cell));
    }
}
