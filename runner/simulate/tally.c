#include "runner/simulate/tally.h"

#include "games/core/trial_log.h"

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
    g_clear_pointer(&tally->remainders, g_hash_table_unref);
    g_free(tally->cells);
    g_free(tally);
}

void tally_make_room(Tally *tally) {
    size_t more = 16 + (tally->capacity - tally->grid.expected);
    tally->cells = g_renew(Cell, tally->cells, tally->capacity + more);
    memset(tally->cells + tally->capacity, 0, more * sizeof(Cell));
    tally->capacity += more;
}

Cell tally_get(const Tally *tally, Key key) {
    size_t slot = grid_find(&tally->grid, key);
    return slot == NO_SLOT ? (Cell){0} : tally->cells[slot];
}

MetricUse *tally_uses(const Tally *tally, int *mixed) {
    int metrics = tally->grid.metrics;
    MetricUse *uses = g_new0(MetricUse, metrics);
    for (size_t slot = 0; slot < grid_size(&tally->grid); slot++) {
        if (!tally->cells[slot].came_up) continue;
        int64_t series = grid_key(&tally->grid, slot).series, kind = series / metrics, metric = series % metrics;
        if (kind != SERIES_METRIC && kind != SERIES_OBSERVED) continue;
        MetricUse use = kind == SERIES_METRIC ? USE_ADDED : USE_OBSERVED;
        if (mixed && uses[metric] != USE_NONE && uses[metric] != use) *mixed = (int)metric;
        uses[metric] = use;
    }
    return uses;
}

void cell_get_squares(const Cell *cell, mpz_ptr squares) {
    uint64_t limbs[] = {(uint64_t)cell->squares, (uint64_t)(cell->squares >> 64), cell->carries, cell->high_carries};
    mpz_import(squares, G_N_ELEMENTS(limbs), -1, sizeof *limbs, 0, 0, limbs);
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

TrialLog *tally_log(Tally *tally, Dealing dealing) {
    if (tally->log) tally->log->dealing = dealing;
    return tally->log;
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
        const Remainders *remainders = from->remainders ? remainders_find(from, grid_key(&from->grid, slot)) : NULL;
        if (remainders) remainders_merge(into, grid_key(&from->grid, slot), remainders);
    }
}
