#include "runner/bots/learned/adviser/recollection.h"

enum { KEY_EARLIER = 16, KEY_LATEST, KEY_TALLY, KEY_RECENT, KEY_HISTORY, KEY_ACTION };

// A short history is one input, as the bets of a hand of poker are.
enum { LONGEST_HISTORY = 10 };

// The slot of a view's field is odd.
enum { SLOT_TALLIES = 0 };
static uint32_t slot_of_field(uint64_t key) { return (uint32_t)(key >> 32) | 1; }
static uint32_t slot_of_event(uint64_t path) { return ((uint32_t)(path >> 32) & ~1U) | 2; }

void recollection_init(Recollection *memory) {
    *memory = (Recollection){.traces = g_array_new(false, false, sizeof(Trace))};
}

void recollection_clear(Recollection *memory) {
    g_array_unref(memory->traces);
    g_free(memory->scratch.at);
}

void recollection_forget(Recollection *memory) {
    memory->gist = (Gist){0};
    memory->traces->len = 0;
}

static Trace *traces_of(const Recollection *memory) { return (Trace *)(void *)memory->traces->data; }

// The place of the first trace that is not before this one.
static guint find_trace(const Recollection *memory, uint32_t slot, uint32_t row) {
    const Trace *traces = traces_of(memory);
    guint low = 0;
    for (guint size = memory->traces->len; size > 0; size /= 2) {
        const Trace *middle = &traces[low + size / 2];
        bool is_before = ((uint64_t)middle->slot << 32 | middle->term.row) < ((uint64_t)slot << 32 | row);
        low += is_before ? size - size / 2 : 0;
    }
    return low;
}

// Takes the encoder's inputs.
static void fill_slot(Recollection *memory, Encoder *encoder, uint32_t slot) {
    memory->scratch.count = 0;
    encoder_take_inputs(encoder, &memory->scratch);
    guint first = find_trace(memory, slot, 0), end = first, before = memory->traces->len, count = memory->scratch.count;
    while (end < before && traces_of(memory)[end].slot == slot) end++;
    if (first + count > end) g_array_set_size(memory->traces, before + first + count - end);
    Trace *traces = traces_of(memory);
    if (first + count != end) memmove(traces + first + count, traces + end, (before - end) * sizeof *traces);
    memory->traces->len = before + first + count - end;
    for (guint at = 0; at < count; at++) traces[first + at] = (Trace){slot, memory->scratch.at[at]};
}

static void add_tally(Recollection *memory, uint32_t row, float amount) {
    if (!row) return;
    guint place = find_trace(memory, SLOT_TALLIES, row);
    Trace *trace = place < memory->traces->len ? &traces_of(memory)[place] : NULL;
    if (trace && trace->slot == SLOT_TALLIES && trace->term.row == row)
        trace->term.amount += amount;
    else
        g_array_insert_vals(memory->traces, place, &(Trace){SLOT_TALLIES, {row, amount}}, 1);
}

// Counts the values of a field, or of the list that it is, and adds up its numbers.
static void tally(Recollection *memory, Encoder *encoder, const Item *item, uint64_t path) {
    enum { MOST_EXACT = 64 };
    bool is_number = item->kind == ITEM_NUMBER;
    if (is_number && item->number != 0) add_tally(memory, encoder_row(encoder, path, FOR_AMOUNT), item->number);
    if (is_number ? item->id == key_of_whole((int)CLAMP(item->number, -MOST_EXACT, MOST_EXACT))
                  : item->kind != ITEM_TABLE)
        add_tally(memory, encoder_row(encoder, key_join(path, item->id), FOR_AMOUNT), 1);
    const Item *entries = scene_entries(&encoder->scene, item);
    bool is_per_seat = item->kind == ITEM_TABLE && item->listed == (uint32_t)encoder->players;
    for (uint32_t at = 0; at < item->count; at++) {
        uint64_t key = at >= item->listed || item->kind == ITEM_PHRASE ? entries[at].key
                       : is_per_seat                                   ? encoder_relative_seat(encoder, (int)at + 1)
                                                                       : ANY_ENTRY;
        tally(memory, encoder, &entries[at], key_join(path + 1, key));
    }
}

// The field that says whom the event is about, if one seems to. Of several it is `seat`, or else always the same one.
static const Item *find_subject(const Encoder *encoder, const Item *event, uint64_t shape) {
    const Item *fields = scene_entries(&encoder->scene, event), *subject = NULL;
    uint64_t named = key_of_name("seat");
    for (const Item *field = fields + event->listed; field < fields + event->count; field++)
        if (encoder_is_seat(encoder, field, key_join(shape, field->key)) &&
            (!subject || (field->key ^ named) < (subject->key ^ named)))
            subject = field;
    return subject;
}

void recollection_note_event(Recollection *memory, Encoder *encoder, const Item *event, uint64_t kind) {
    Gist *gist = &memory->gist;
    memmove(gist->recent + 1, gist->recent, sizeof gist->recent - sizeof *gist->recent);
    gist->recent[0] = event->id;
    gist->events += gist->events <= LONGEST_HISTORY;
    gist->history = gist->events <= LONGEST_HISTORY ? key_join(gist->history, event->id) : 0;

    uint64_t shape = key_join(ROOT_EVENT, kind);
    const Item *subject = find_subject(encoder, event, shape), *fields = scene_entries(&encoder->scene, event);
    uint64_t path = key_join(shape, subject ? encoder_relative_seat(encoder, (int)subject->number) : MAX_PLAYERS);
    encoder->purpose = FOR_DETAIL;
    Where latest = {key_join(path, KEY_LATEST), shape};
    encoder->field = 0;
    add_tally(memory, encoder_row(encoder, path, FOR_AMOUNT), 1);
    for (const Item *field = fields; field < fields + event->count; field++) {
        if (field->id == kind || (field == subject && event->count > 2)) continue;
        encoder->field = field->key;
        encoder_read(encoder, field, where_next(latest, field->key));
        tally(memory, encoder, field, key_join(path + KEY_TALLY, field->key));
    }
    encoder->purpose = 0;
    fill_slot(memory, encoder, slot_of_event(path));
}

static bool is_partial(const Encoder *encoder, const Item *field) {
    return survey_traits(encoder->survey, key_join(ROOT_VIEW, field->key)) & TRAIT_PARTIAL;
}

void recollection_note_view(Recollection *memory, Encoder *encoder, const Item *view) {
    const Item *fields = scene_entries(&encoder->scene, view);
    for (const Item *field = fields + view->listed; field < fields + view->count; field++) {
        if (!is_partial(encoder, field)) continue;
        encoder->field = field->key;
        encoder_read(encoder, field, where_next((Where){KEY_EARLIER, ROOT_VIEW}, field->key));
        fill_slot(memory, encoder, slot_of_field(field->key));
    }
}

static bool shows_slot(const Encoder *encoder, const Item *view, uint32_t slot) {
    const Item *fields = scene_entries(&encoder->scene, view);
    for (uint32_t at = view->listed; slot % 2 && at < view->count; at++)
        if (slot_of_field(fields[at].key) == slot) return true;
    return false;
}

void recollection_read(const Recollection *memory, Encoder *encoder, const Item *view) {
    const Trace *traces = traces_of(memory);
    bool is_shown = false;
    for (guint at = 0; at < memory->traces->len; at++) {
        if (at == 0 || traces[at].slot != traces[at - 1].slot) is_shown = shows_slot(encoder, view, traces[at].slot);
        if (!is_shown) encoder_add_row(encoder, traces[at].term.row, traces[at].term.amount);
    }
    const Gist *gist = &memory->gist;
    for (uint64_t age = 0; age < MIN(gist->events, RECENT_EVENTS); age++)
        encoder_add(encoder, key_join(KEY_RECENT + 64 * age, gist->recent[age]), FOR_EXTRA | FOR_DETAIL, 1);
    if (gist->history) encoder_add(encoder, key_join(KEY_HISTORY, gist->history), FOR_EXTRA, 1);
    if (gist->action) encoder_add(encoder, key_join(KEY_ACTION, gist->action), FOR_EXTRA, 1);
}

void recollection_save(const Recollection *memory, GString *bytes) {
    bool is_blank = !memory->gist.events && !memory->gist.action && !memory->traces->len;
    packed_put_integer(bytes, is_blank ? 0 : (int64_t)memory->traces->len + 1);
    if (is_blank) return;
    saved_put(bytes, &memory->gist, sizeof memory->gist);
    if (memory->traces->len) saved_put(bytes, memory->traces->data, memory->traces->len * sizeof(Trace));
}

void recollection_restore(Recollection *memory, const uint8_t **at) {
    recollection_forget(memory);
    int64_t traces = packed_take_integer(at) - 1;
    if (traces < 0) return;
    memcpy(&memory->gist, *at, sizeof memory->gist);
    g_array_append_vals(memory->traces, *at + sizeof memory->gist, (guint)traces);
    *at += sizeof memory->gist + (size_t)traces * sizeof(Trace);
}
