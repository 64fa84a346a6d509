// A name is a flag. A number is its size, and a flag for its value. A list is read by place where the places seem to
// mean something, and as a bag of its entries; one with an entry for each seat starts at the seat that looks.
#include "runner/bots/learned/adviser/encoder.h"

#include <math.h>

// Keys under a path that no entry has.
enum { KEY_BRACKET = 2, KEY_SEAT, KEY_LENGTH, KEY_BAG, KEY_LAST };

enum { MOST_EXACT = 16, MOST_NAMED = 64, MOST_PLACES = 8, MOST_KINDS = 24, MOST_COPIES = 12, LARGE_TABLE = 8 };

void drafts_grow(Drafts *drafts) {
    size_t count = drafts->at ? (size_t)(drafts->next - drafts->at) : 0, room = 2 * count + 128;
    Draft *grown = g_renew(Draft, drafts->at, room);
    *drafts = (Drafts){grown, grown + count, grown + room};
}

void encoder_clear(Encoder *encoder) {
    g_free(encoder->inputs.at);
    g_free(encoder->action_drafts.at);
    scene_clear(&encoder->scene);
    g_free(encoder->amounts);
    g_free(encoder->marks);
    g_free(encoder->action_terms);
    g_free(encoder->mentions);
    g_free(encoder->buckets);
}

void encoder_turn_to(Encoder *encoder, const Policy *policy) {
    encoder->survey = policy->survey;
    encoder->rows = &policy->vocabulary->rows;
    encoder->row_count = policy->settings.row_count;
    if (encoder->row_count < encoder->room) return;
    encoder->room = (encoder->row_count / 1024 + 1) * 2048;
    g_free(encoder->amounts);
    g_free(encoder->marks);
    encoder->amounts = g_new0(float, encoder->room);
    encoder->marks = g_new0(uint64_t, encoder->room / 64);
}

enum { AT_ONCE = 6 };

// Writes some rows too many, which is quicker than guessing wrongly where the marks end. Gives the end of the true
// ones.
static inline Term *list_rows(Term *terms, uint32_t first, uint64_t marks) {
    while (marks) {
        int count = 0;
#pragma GCC unroll 6
        for (int nth = 0; nth < AT_ONCE; nth++, marks &= marks - 1) {
            terms[nth].row = first + (uint32_t)__builtin_ctzll(marks | UINT64_C(1) << 63);
            count += marks != 0;
        }
        terms += count;
    }
    return terms;
}

void encoder_take_inputs(Encoder *encoder, Terms *terms) {
    Draft *drafts = encoder->inputs.at, *end = encoder->inputs.next;
    for (Draft *draft = drafts; draft != end; draft++) draft->row = encoder_find_row(encoder, draft->key, draft->field);
    for (const Draft *draft = drafts; draft != end; draft++) encoder_add_row(encoder, draft->row, draft->amount);
    encoder->inputs.next = drafts;
    Term *first = terms_reserve(terms, encoder->added + AT_ONCE), *term = first;
    uint64_t *marks = encoder->marks;
    float *amounts = encoder->amounts;
    marks[0] = 0;
    amounts[0] = 0;
    for (uint32_t block = 0, words = encoder->row_count / 64 + 1; block < words; block += 64) {
        uint64_t used = 0;
        for (uint32_t word = 0; word < MIN(words - block, 64); word++)
            used |= (uint64_t)(marks[block + word] != 0) << word;
        for (; used; used &= used - 1) {
            uint32_t word = block + (uint32_t)__builtin_ctzll(used);
            term = list_rows(term, 64 * word, marks[word]);
            marks[word] = 0;
        }
    }
    terms->count = (uint32_t)(term - terms->at);
    for (Term *listed = first; listed < term; listed++) listed->amount = amounts[listed->row];
    for (const Term *listed = first; listed < term; listed++) amounts[listed->row] = 0;
    encoder->added = 0;
}

// Any number but a small whole one lies between two brackets, of which there are four to each doubling. A whole
// one may yet be a card or a square, and so has a flag too.
static void read_brackets(Encoder *encoder, uint64_t path, float number) {
    enum { SHIFT = 21 };
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    float share = (float)(bits % (1U << SHIFT)) / (1U << SHIFT);
    if (fabsf(number) <= MOST_NAMED && number == (float)(int)number)
        encoder_add(encoder, key_join(path, key_of_whole((int)number)), FOR_DETAIL, 1);
    path = key_join(path, KEY_BRACKET);
    encoder_add(encoder, key_join(path, bits >> SHIFT), 0, 1 - share);
    if (share > 0) encoder_add(encoder, key_join(path, (bits >> SHIFT) + 1), 0, share);
}

static inline G_ALWAYS_INLINE void read_number(Encoder *encoder, uint64_t path, float number) {
    encoder_add(encoder, path, FOR_AMOUNT, number);
    encoder->inputs.next -= number == 0;
    if (G_LIKELY(fabsf(number) <= MOST_EXACT && number == (float)(int)number))
        encoder_add(encoder, key_join(path, key_of_whole((int)number)), 0, 1);
    else
        read_brackets(encoder, path, number);
}

static void read_entries(Encoder *encoder, const Item *item, Where where);

static inline G_ALWAYS_INLINE void read_item(Encoder *encoder, const Item *item, Where where) {
    if (item->kind == ITEM_NUMBER) {
        read_number(encoder, where.path, item->number);
        if (encoder_is_seat(encoder, item, where.shape))
            encoder_add(encoder,
                        key_join(key_join(where.path, KEY_SEAT), encoder_relative_seat(encoder, (int)item->number)), 0,
                        1);
        return;
    }
    if (item->kind != ITEM_TABLE)
        encoder_add(encoder, key_join(where.path, item->id), item->kind == ITEM_PHRASE ? FOR_EXTRA : 0, 1);
    if (item->kind != ITEM_NAME) read_entries(encoder, item, where);
}

// Likewise, for a value that an action may name.
static inline G_ALWAYS_INLINE void read_value(Encoder *encoder, const Item *item, Where where) {
    read_item(encoder, item, where);
    if (actions_may_mention(encoder, item->id)) actions_note_equal(encoder, where.path, item->id, 1);
    if (item->kind == ITEM_PHRASE && item->count == 2) actions_note_phrase(encoder, where.path, item);
}

typedef struct {
    uint64_t path, id;
    uint32_t copies;
} Kind;

typedef struct {
    Kind kinds[MOST_KINDS];
    int count;
} Bag;

static void read_kind(Encoder *encoder, const Kind *kind) {
    uint64_t key = key_join(kind->path, kind->id);
    encoder_add(encoder, key, FOR_AMOUNT, (float)kind->copies);
    encoder_add(encoder, key_join(key, MIN(kind->copies, MOST_COPIES)), 0, 1);
    encoder->inputs.next -= kind->copies == 1;
    if (actions_may_mention(encoder, kind->id)) actions_note_equal(encoder, kind->path, kind->id, kind->copies);
}

static inline void put_in_bag(Encoder *encoder, Bag *bag, uint64_t path, uint64_t id) {
    Kind *kind = bag->kinds;
    while (kind < bag->kinds + bag->count && (kind->id != id || kind->path != path)) kind++;
    if (kind < bag->kinds + bag->count)
        kind->copies++;
    else if (bag->count < MOST_KINDS)
        bag->kinds[bag->count++] = (Kind){path, id, 1};
    else
        read_kind(encoder, &(Kind){path, id, 1});
}

static void read_bag(Encoder *encoder, const Item *entries, uint32_t count, Where each) {
    Bag bag;
    bag.count = 0;
    float total = 0;
    for (const Item *entry = entries; entry < entries + count; entry++) {
        if (entry->kind == ITEM_TABLE) {
            read_entries(encoder, entry, each);
            continue;
        }
        total += entry->kind == ITEM_NUMBER ? entry->number : 0;
        if (entry->kind != ITEM_NUMBER || entry->id == key_of_whole((int16_t)CLAMP(entry->number, -999, 999)))
            put_in_bag(encoder, &bag, each.path, entry->id);
        for (uint32_t nth = 0; nth < MIN(entry->count, MOST_PLACES); nth++)
            put_in_bag(encoder, &bag, each.path + nth + 1, scene_entries(&encoder->scene, entry)[nth].id);
    }
    for (int at = 0; at < bag.count; at++) read_kind(encoder, &bag.kinds[at]);
    if (total != 0) encoder_add(encoder, each.path, FOR_AMOUNT, total);
}

static void read_seats(Encoder *encoder, const Item *entries, Where where, uint64_t shape) {
    for (int seat = 1; seat <= encoder->players; seat++) {
        uint64_t path = key_join(key_join(where.path, KEY_SEAT), encoder_relative_seat(encoder, seat));
        read_value(encoder, &entries[seat - 1], (Where){path, shape});
    }
}

static void read_list(Encoder *encoder, const Item *list, Where where) {
    const Item *entries = scene_entries(&encoder->scene, list);
    uint64_t shape = key_join(where.shape, ANY_ENTRY);
    uint32_t count = list->listed, traits = survey_traits(encoder->survey, where.shape);
    Where bag = {key_join(where.path, KEY_BAG), shape};
    for (const Item *entry = entries; encoder->action_count && list->kind == ITEM_TABLE && entry < entries + count;
         entry++)
        if (actions_may_mention(encoder, entry->key)) actions_note_held(encoder, where.path, entry);
    if (traits & TRAIT_PER_SEAT && count == (uint32_t)encoder->players) {
        read_seats(encoder, entries, where, shape);
        if (entries->kind == ITEM_NAME || entries->kind == ITEM_PHRASE) read_bag(encoder, entries, count, bag);
        return;
    }
    uint32_t entry_traits = survey_traits(encoder->survey, shape);
    bool is_fixed = traits & TRAIT_FIXED, is_short = count <= 3 && (traits & TRAIT_SHORT || list->kind == ITEM_PHRASE);
    bool are_names = entries->kind == ITEM_NAME || entries->kind == ITEM_PHRASE;
    uint32_t places = is_fixed || is_short || traits & TRAIT_SHORT || entry_traits & TRAIT_FEW ? count
                      : are_names                                                              ? 1
                                  : MIN(count, MOST_PLACES);
    // Whose mark it is cannot be told, so each seat learns that for itself.
    uint64_t base =
        entry_traits & TRAIT_MARKS && !is_short ? key_join(where.path, (uint64_t)encoder->seat) : where.path;
    for (uint32_t at = 0; at < places; at++) {
        Where place = {key_join(base, entries[at].key), shape};
        if (is_short)
            read_value(encoder, &entries[at], place);
        else
            read_item(encoder, &entries[at], place);
    }
    if (!is_fixed && list->kind == ITEM_TABLE) {
        read_number(encoder, key_join(where.path, KEY_LENGTH), (float)count);
        if (!(traits & TRAIT_SHORT)) read_value(encoder, &entries[count - 1], (Where){key_join(base, KEY_LAST), shape});
    }
    if (encoder->action_count && count > 2) actions_note_list(encoder, list, where);
    bool is_board = is_fixed && (entries->listed > 2 || (entry_traits & TRAIT_MARKS && !is_short));
    if (!is_board && !(is_short && list->kind == ITEM_PHRASE)) read_bag(encoder, entries, count, bag);
}

static inline G_ALWAYS_INLINE void read_keyed(Encoder *encoder, const Item *entry, Where where) {
    read_value(encoder, entry, where_next(where, entry->key));
    if (actions_may_mention(encoder, entry->key)) actions_note_held(encoder, where.path, entry);
}

// Most numbers of a large table, such as a supply of cards, stay as they start, and then need no terms. False for any
// other entry.
static inline bool read_stock(Encoder *encoder, const Item *entry, Where where) {
    Where own = where_next(where, entry->key);
    uint32_t start = entry->kind == ITEM_NUMBER ? survey_traits(encoder->survey, own.shape) / TRAIT_START : 0;
    if (!start) return false;
    float change = entry->number - (float)(start - 1);
    if (change != 0) read_number(encoder, own.path, change);
    if (actions_may_mention(encoder, entry->key)) actions_note_held(encoder, where.path, entry);
    return true;
}

static void read_entries(Encoder *encoder, const Item *item, Where where) {
    const Item *entries = scene_entries(&encoder->scene, item);
    if (item->listed) read_list(encoder, item, where);
    for (uint32_t at = item->listed; at < item->count; at++)
        if (item->count - item->listed < LARGE_TABLE || !read_stock(encoder, &entries[at], where))
            read_keyed(encoder, &entries[at], where);
}

void encoder_read(Encoder *encoder, const Item *item, Where where) { read_value(encoder, item, where); }

void encoder_read_fields(Encoder *encoder, const Item *table, Where where) {
    const Item *fields = scene_entries(&encoder->scene, table);
    encoder->field = 0;
    if (table->listed) read_list(encoder, table, where);
    for (const Item *field = fields + table->listed; field < fields + table->count; field++) {
        uint64_t shape = key_join(where.shape, field->key);
        if (where.shape != ROOT_VIEW
                ? survey_traits(encoder->survey, shape) & TRAIT_NEEDLESS
                : field->kind == ITEM_TABLE && survey_traits(encoder->survey, key_join(shape, field->id)))
            continue;
        encoder->field = field->key;
        read_keyed(encoder, field, where);
    }
}
