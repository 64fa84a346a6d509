// A packed tally is a string of unsigned numbers, each in base 128 with its lowest digit first and the top bit set in
// every byte but the last:
//
//   trials, and then for each cell that came up:  series  item  item2  sum  squares  upper squares
//
// A cell that has remainders has REMAINDERS_MARK added to its series, and ends with their sum and their squares, each
// as hexadecimal text and a byte of 0.
//
// A signed number n is written as 2n, or -2n - 1 if it is negative. An item is 0 for none, 1 plus a signed number, or
// NAME_MARK plus the length of a name, whose bytes follow. The cells that the plan expects come in the order of their
// slots, and the others in the order of their keys, since their slots depend on which thread met them first.
#include "runner/store/work.h"

#include "runner/base/items.h"

#include <string.h>

#define NAME_MARK ((WideUnsigned)1 << 65)
#define REMAINDERS_MARK ((WideUnsigned)1 << 64)

static WideUnsigned zigzag(Wide value) { return value < 0 ? ~((WideUnsigned)value << 1) : (WideUnsigned)value << 1; }
static Wide unzigzag(WideUnsigned code) { return (Wide)(code & 1 ? ~(code >> 1) : code >> 1); }

static void put_number(GString *out, WideUnsigned number) {
    for (; number >= 128; number >>= 7) g_string_append_c(out, (char)(number | 128));
    g_string_append_c(out, (char)number);
}

static void put_item(GString *out, int64_t item) {
    if (item_is_name(item)) {
        put_number(out, NAME_MARK + strlen(item_name(item)));
        g_string_append(out, item_name(item));
    } else {
        put_number(out, item == NO_ITEM ? 0 : 1 + zigzag(item));
    }
}

static void put_large(GString *out, mpz_srcptr number) {
    g_autofree char *digits = mpz_get_str(g_malloc(mpz_sizeinbase(number, 16) + 2), 16, number);
    g_string_append_c(g_string_append(out, digits), '\0');
}

static void put_cell(GString *out, const Tally *tally, Key key) {
    const Remainders *remainders = remainders_find(tally, key);
    Cell cell = tally_get(tally, key);
    put_number(out, (WideUnsigned)key.series + (remainders ? REMAINDERS_MARK : 0));
    put_item(out, key.item);
    put_item(out, key.item2);
    put_number(out, zigzag(cell.sum));
    put_number(out, cell.squares);
    put_number(out, upper_squares(&cell));
    if (!remainders) return;
    put_large(out, remainders->sum);
    put_large(out, remainders->squares);
}

GBytes *tally_pack(const Tally *tally) {
    GString *out = g_string_new(NULL);
    put_number(out, tally->trials);
    for (size_t slot = 0; slot < tally->grid.expected; slot++)
        if (tally->cells[slot].came_up) put_cell(out, tally, grid_key(&tally->grid, slot));
    g_autoptr(GArray) others = g_array_new(false, false, sizeof(Key));
    for (size_t slot = tally->grid.expected; slot < grid_size(&tally->grid); slot++)
        if (tally->cells[slot].came_up) g_array_append_vals(others, (Key[]){grid_key(&tally->grid, slot)}, 1);
    g_array_sort(others, (GCompareFunc)key_compare);
    FOR_EACH (const Key, key, others) put_cell(out, tally, *key);
    return g_string_free_to_bytes(out);
}

typedef struct {
    const uint8_t *next;
    size_t left;
} Input;

static bool get_number(Input *input, WideUnsigned *number) {
    *number = 0;
    for (int shift = 0; input->left && shift < 128; shift += 7) {
        uint8_t byte = *input->next++;
        input->left--;
        *number |= (WideUnsigned)(byte & 127) << shift;
        if (byte < 128) return true;
    }
    return false;
}

static bool get_item(Input *input, int64_t *item) {
    WideUnsigned code;
    if (!get_number(input, &code)) return false;
    if (code < NAME_MARK) {
        *item = code ? (int64_t)unzigzag(code - 1) : NO_ITEM;
        return !item_is_name(*item);
    }
    if (code - NAME_MARK > input->left) return false;
    const char *name = (const char *)input->next;
    size_t length = (size_t)(code - NAME_MARK);
    *input = (Input){input->next + length, input->left - length};
    return !item_of_name(name, length, item);
}

static bool get_large(Input *input, mpz_ptr number) {
    const char *digits = (const char *)input->next;
    size_t size = strnlen(digits, input->left) + 1;
    if (size > input->left) return false;
    *input = (Input){input->next + size, input->left - size};
    return mpz_set_str(number, digits, 16) == 0;
}

static bool get_remainders(Input *input, Tally *into, Key key) {
    Remainders remainders;
    mpz_inits(remainders.sum, remainders.squares, NULL);
    bool whole = get_large(input, remainders.sum) && get_large(input, remainders.squares);
    if (whole) remainders_merge(into, key, &remainders);
    mpz_clears(remainders.sum, remainders.squares, NULL);
    return whole;
}

static bool get_cell(Input *input, Tally *into) {
    Key key;
    WideUnsigned series, sum, squares, upper;
    if (!get_number(input, &series) || series % REMAINDERS_MARK >= (WideUnsigned)SERIES_KINDS * into->grid.metrics ||
        !get_item(input, &key.item) || !get_item(input, &key.item2) || !get_number(input, &sum) ||
        !get_number(input, &squares) || !get_number(input, &upper))
        return false;
    key.series = (int64_t)(series % REMAINDERS_MARK);
    cell_merge(tally_cell(into, key), unzigzag(sum), squares, upper);
    return series < REMAINDERS_MARK || get_remainders(input, into, key);
}

bool tally_unpack(Tally *into, GBytes *packed) {
    Input input = {g_bytes_get_data(packed, NULL), g_bytes_get_size(packed)};
    WideUnsigned trials;
    if (!get_number(&input, &trials)) return false;
    into->trials += (uint64_t)trials;
    while (input.left)
        if (!get_cell(&input, into)) return false;
    return true;
}
