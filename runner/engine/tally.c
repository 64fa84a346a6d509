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

static WideUnsigned upper_squares(const Cell *cell) { return (WideUnsigned)cell->high_carries << 64 | cell->carries; }

static inline void cell_merge(Cell *cell, Wide sum, WideUnsigned squares, WideUnsigned upper) {
    cell->sum += sum;
    cell->came_up = true;
    upper += upper_squares(cell) + __builtin_add_overflow(cell->squares, squares, &cell->squares);
    cell->carries = (uint64_t)upper;
    cell->high_carries = (uint32_t)(upper >> 64);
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

// A packed tally is a string of base-128 numbers: the trials, and then these for each cell that came up.
enum { SERIES, ITEM, ITEM2, SUM, SQUARES, UPPER_SQUARES, CELL_NUMBERS };

static WideUnsigned zigzag(Wide value) { return value < 0 ? ~((WideUnsigned)value << 1) : (WideUnsigned)value << 1; }
static Wide unzigzag(WideUnsigned code) { return (Wide)(code & 1 ? ~(code >> 1) : code >> 1); }
static WideUnsigned pack_item(int64_t item) { return item == NO_ITEM ? 0 : 1 + zigzag(item); }
static int64_t unpack_item(WideUnsigned code) { return code ? (int64_t)unzigzag(code - 1) : NO_ITEM; }

static void put_number(GString *out, WideUnsigned number) {
    for (; number >= 128; number >>= 7) g_string_append_c(out, (char)(number | 128));
    g_string_append_c(out, (char)number);
}

static bool get_number(const uint8_t **at, const uint8_t *end, WideUnsigned *number) {
    *number = 0;
    for (int shift = 0; *at < end && shift < 128; shift += 7) {
        *number |= (WideUnsigned)(**at & 127) << shift;
        if (*(*at)++ < 128) return true;
    }
    return false;
}

GBytes *tally_pack(const Tally *tally) {
    GString *out = g_string_new(NULL);
    put_number(out, tally->trials);
    for (size_t slot = 0; slot < grid_size(&tally->grid); slot++) {
        const Cell *cell = &tally->cells[slot];
        if (!cell->came_up) continue;
        Key key = grid_key(&tally->grid, slot);
        WideUnsigned numbers[CELL_NUMBERS] = {(WideUnsigned)key.series, pack_item(key.item), pack_item(key.item2),
                                              zigzag(cell->sum),        cell->squares,       upper_squares(cell)};
        for (int at = 0; at < CELL_NUMBERS; at++) put_number(out, numbers[at]);
    }
    return g_string_free_to_bytes(out);
}

bool tally_unpack(Tally *into, GBytes *packed) {
    gsize size;
    const uint8_t *at = g_bytes_get_data(packed, &size);
    WideUnsigned numbers[CELL_NUMBERS];
    if (size == 0) return false;
    const uint8_t *end = at + size;
    if (!get_number(&at, end, numbers)) return false;
    into->trials += (uint64_t)numbers[0];
    while (at < end) {
        for (int nth = 0; nth < CELL_NUMBERS; nth++)
            if (!get_number(&at, end, &numbers[nth])) return false;
        if (numbers[SERIES] >= (WideUnsigned)SERIES_KINDS * into->grid.metrics) return false;
        Key key = {(int64_t)numbers[SERIES], unpack_item(numbers[ITEM]), unpack_item(numbers[ITEM2])};
        cell_merge(tally_cell(into, key), unzigzag(numbers[SUM]), numbers[SQUARES], numbers[UPPER_SQUARES]);
    }
    return true;
}
