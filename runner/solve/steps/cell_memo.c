// A *reading* is a set of cells with their values. A start has few of them, and each is looked up once. A reading has a
// table of its own for its answers, so those of the start at hand lie close together.
//
// An answer may always be filed under more cells than it rests on. So a question never needs more than a few sets.
#include "runner/solve/steps/cell_memo.h"

enum { FEWEST_SLOTS = 4, EVERY_CELL = 1, NO_READING = -1 };

typedef struct {
    uint32_t question; // plus 1; 0 in an empty slot
    int answer;
} Slot;

typedef struct {
    uint32_t slot_count, used;
    Slot slots[];
} Filing;

typedef struct {
    uint64_t cells;
    uint32_t turn;  // at which the next two were looked up
    int reading;    // the start's, or NO_READING
    Filing *filing; // of that; or NULL
} Mask;

struct CellMemo {
    int width;
    const CellValue *cells;
    uint32_t turn;
    Interner *mask_numbers, *readings;
    GArray *masks;
    GPtrArray *filings; // by reading
    size_t slot_count;  // of all those
};

static Mask *mask_at(const CellMemo *memo, int number) { return &g_array_index(memo->masks, Mask, number); }

static uint16_t number_mask(CellMemo *memo, uint64_t cells) {
    if (memo->masks->len > UINT16_MAX) return EVERY_CELL;
    guint number = (guint)interner_number(memo->mask_numbers, &cells, sizeof cells);
    if (number == memo->masks->len) g_array_append_vals(memo->masks, &(Mask){cells}, 1);
    return (uint16_t)number;
}

CellMemo *cell_memo_new(int width) {
    CellMemo *memo = g_new(CellMemo, 1);
    *memo = (CellMemo){width, .mask_numbers = interner_new(), interner_new(), g_array_new(false, false, sizeof(Mask)),
                       g_ptr_array_new_with_free_func(g_free)};
    // The first stands for no set at all, so it must equal none.
    interner_number(memo->mask_numbers, "", 0);
    g_array_append_vals(memo->masks, &(Mask){0}, 1);
    number_mask(memo, width ? UINT64_MAX >> (MOST_CELLS - width) : 0);
    return memo;
}

void cell_memo_free(CellMemo *memo) {
    interner_free(memo->mask_numbers);
    interner_free(memo->readings);
    g_array_unref(memo->masks);
    g_ptr_array_unref(memo->filings);
    g_free(memo);
}

size_t cell_memo_memory(const CellMemo *memo) {
    return interner_memory(memo->readings) + (memo->slot_count + 3 * (size_t)memo->filings->len) * sizeof(Slot);
}

void cell_memo_turn_to(CellMemo *memo, const CellValue *cells) {
    memo->cells = cells;
    if (++memo->turn > 0) return;
    for (guint at = 0; at < memo->masks->len; at++) mask_at(memo, (int)at)->turn = 0;
    memo->turn = 1;
}

static Filing *filing_new(CellMemo *memo, uint32_t slot_count) {
    Filing *filing = g_malloc0(sizeof *filing + slot_count * sizeof(Slot));
    filing->slot_count = slot_count;
    memo->slot_count += slot_count;
    return filing;
}

static G_GNUC_NO_INLINE void look_up_reading(CellMemo *memo, uint16_t number, bool adds) {
    Mask *mask = mask_at(memo, number);
    CellValue key[MOST_CELLS + 1], *end = key;
    *end++ = number;
    for (uint64_t left = mask->cells; left; left &= left - 1) *end++ = memo->cells[__builtin_ctzll(left)];
    size_t size = (size_t)(end - key) * sizeof *key;
    mask->reading = adds ? interner_number(memo->readings, key, size) : interner_find(memo->readings, key, size);
    if (mask->reading == (int)memo->filings->len) g_ptr_array_add(memo->filings, filing_new(memo, FEWEST_SLOTS));
    mask->filing = mask->reading == NO_READING ? NULL : memo->filings->pdata[mask->reading];
    mask->turn = memo->turn;
}

static inline Slot *probe(Filing *filing, uint32_t question) {
    for (size_t at = question * 0x9e3779b97f4a7c15 >> 32;; at++) {
        Slot *slot = &filing->slots[at & (filing->slot_count - 1)];
        if (slot->question == question + 1 || !slot->question) return slot;
    }
}

// NULL if there is none.
static inline Slot *find_answer(CellMemo *memo, uint32_t question, uint16_t number) {
    const Mask *mask = mask_at(memo, number);
    if (mask->turn != memo->turn) look_up_reading(memo, number, false);
    Slot *slot = mask->filing ? probe(mask->filing, question) : NULL;
    return slot && slot->question && slot->answer != NO_ANSWER_YET ? slot : NULL;
}

int cell_memo_find(CellMemo *memo, uint32_t question, const Masks *masks, uint64_t *read) {
    for (int nth = 0; nth < MOST_MASKS && masks->numbers[nth]; nth++) {
        const Slot *slot = find_answer(memo, question, masks->numbers[nth]);
        if (!slot) continue;
        *read |= mask_at(memo, masks->numbers[nth])->cells;
        return slot->answer;
    }
    return NO_ANSWER_YET;
}

// Failing an equal set or a free place: a larger set, or else the last one made large enough.
static uint16_t choose_mask(CellMemo *memo, Masks *masks, uint64_t read) {
    for (int nth = 0; nth < MOST_MASKS; nth++) {
        if (!masks->numbers[nth]) masks->numbers[nth] = number_mask(memo, read);
        if (mask_at(memo, masks->numbers[nth])->cells == read) return masks->numbers[nth];
    }
    for (int nth = 0; nth < MOST_MASKS; nth++)
        if (!(read & ~mask_at(memo, masks->numbers[nth])->cells)) return masks->numbers[nth];
    uint16_t *last = &masks->numbers[MOST_MASKS - 1];
    return *last = number_mask(memo, read | mask_at(memo, *last)->cells);
}

static void grow(CellMemo *memo, Mask *mask) {
    g_autofree Filing *old = memo->filings->pdata[mask->reading];
    memo->filings->pdata[mask->reading] = mask->filing = filing_new(memo, 2 * old->slot_count);
    memo->slot_count -= old->slot_count;
    mask->filing->used = old->used;
    for (const Slot *slot = old->slots; slot < old->slots + old->slot_count; slot++)
        if (slot->question) *probe(mask->filing, slot->question - 1) = *slot;
}

void cell_memo_keep(CellMemo *memo, uint32_t question, Masks *masks, uint64_t read, int answer) {
    for (int nth = 0; nth < MOST_MASKS && masks->numbers[nth]; nth++) {
        Slot *stale = find_answer(memo, question, masks->numbers[nth]);
        if (stale) stale->answer = NO_ANSWER_YET;
    }
    uint16_t number = choose_mask(memo, masks, read);
    Mask *mask = mask_at(memo, number);
    if (mask->turn != memo->turn || !mask->filing) look_up_reading(memo, number, true);
    Filing *filing = memo->filings->pdata[mask->reading];
    Slot *slot = probe(filing, question);
    filing->used += !slot->question;
    *slot = (Slot){question + 1, answer};
    if (filing->used > filing->slot_count / 2) grow(memo, mask);
}
