#include "runner/store/packed_tally.h"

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
