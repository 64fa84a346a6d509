#include "runner/bots/learned/scene/survey.h"

#include "runner/base/arena.h"

enum { MOST_NOTES = 200000, FEW_VALUES = 4, SHORT_LIST = 4, MOST_IDS = 8, LARGEST_START = 2000 };

typedef enum { NOTE_SHAPE, NOTE_SETTING, NOTE_SITUATION, NOTE_OPEN_FIELD } NoteKind;

// What has been seen under a key.
typedef struct {
    uint64_t key;
    NoteKind kind;
    int64_t times;
    uint64_t ids[MOST_IDS]; // the first different ones
    int id_count;

    // Of a shape.
    uint32_t kinds; // a bit for each ItemKind
    uint32_t shortest, longest;
    int most_players;
    float first_number;
    bool is_view_field, has_flags, strays_from_seats, has_last_seat, strays_from_players;

    // Of a field of the state, or a local, in a *situation*, which is a seat and a kind of decision.
    uint64_t shape, situation;
    uint64_t twins[2]; // a bit for each field of the view that has always been equal to it, or to its first two entries
    bool is_local, strays_from_seat;
} Finding;

struct Surveyor {
    KeyMap places; // of the notes, from 1
    GArray *notes;
    GHashTable *names;
    Finding spare; // stands for those that there is no room for
    int64_t decisions, points;
};

void survey_init(Survey *survey) {
    *survey = (Survey){0};
    key_map_init(&survey->traits);
}

void survey_clear(Survey *survey) { key_map_clear(&survey->traits); }

GHashTable *surveyor_names(const Surveyor *surveyor) { return surveyor->names; }

Surveyor *surveyor_new(GHashTable *names) {
    Surveyor *surveyor = g_new0(Surveyor, 1);
    surveyor->names = names;
    key_map_init(&surveyor->places);
    surveyor->notes = g_array_new(false, false, sizeof(Finding));
    return surveyor;
}

void surveyor_free(Surveyor *surveyor) {
    key_map_clear(&surveyor->places);
    g_array_unref(surveyor->notes);
    g_free(surveyor);
}

static Finding *find_note(const Surveyor *surveyor, uint64_t key) {
    uint32_t place = key_map_get(&surveyor->places, key);
    return place ? &g_array_index(surveyor->notes, Finding, place - 1) : NULL;
}

// Counts one more value. The note is good until the next call.
static Finding *take_note(Surveyor *surveyor, uint64_t key, NoteKind kind, uint64_t id) {
    Finding *note = find_note(surveyor, key);
    if (!note && surveyor->notes->len == MOST_NOTES) return &surveyor->spare;
    if (!note) {
        Finding fresh = {key, kind, .shortest = UINT32_MAX, .twins = {UINT64_MAX, UINT64_MAX}};
        key_map_set(&surveyor->places, key, g_array_append_val(surveyor->notes, fresh)->len);
        note = find_note(surveyor, key);
    }
    note->times++;
    int at = 0;
    while (at < note->id_count && note->ids[at] != id) at++;
    if (at == note->id_count && at < MOST_IDS) note->ids[note->id_count++] = id;
    return note;
}

static void note_item(Surveyor *surveyor, const Scene *scene, const Item *item, uint64_t shape, int players) {
    Finding *note = take_note(surveyor, shape, NOTE_SHAPE, item->id);
    if (note->times == 1) note->first_number = item->number;
    note->kinds |= 1U << item->kind;
    note->shortest = MIN(note->shortest, item->listed);
    note->longest = MAX(note->longest, item->listed);
    note->most_players = MAX(note->most_players, players);
    note->has_flags |= item->id == ID_TRUE || item->id == ID_FALSE;
    note->strays_from_players |= item->listed != (uint32_t)players || item->kind != ITEM_TABLE;
    note->strays_from_seats |=
        item->number < 0 || item->number > (float)players || item->id != key_of_whole((int64_t)item->number);
    note->has_last_seat |= item->number == (float)players;
    const Item *entries = scene_entries(scene, item);
    for (uint32_t at = 0; at < item->count; at++)
        note_item(surveyor, scene, &entries[at], key_join(shape, at < item->listed ? ANY_ENTRY : entries[at].key),
                  players);
}

static uint64_t twins_of(const Scene *scene, uint64_t id) {
    const Item *view = &scene->items[PLACE_VIEW], *fields = scene_entries(scene, view);
    uint64_t twins = id == view->id || id == scene->items[PLACE_LEGAL].id;
    for (uint32_t at = 0; at < view->count; at++)
        if (fields[at].id == id) twins |= UINT64_C(2) << key_join(fields[at].key, 0) % 63;
    return twins;
}

static void note_open_fields(Surveyor *surveyor, const Scene *scene, int place, uint64_t situation, int seat,
                             int players) {
    const Item *table = &scene->items[place];
    for (const Item *field = scene_entries(scene, table); field < scene_entries(scene, table) + table->count; field++) {
        uint64_t shape = key_join(key_join(ROOT_OPEN, (uint64_t)place), field->key), whole = twins_of(scene, field->id);
        note_item(surveyor, scene, field, shape, players);
        Finding *note = take_note(surveyor, key_join(shape, situation), NOTE_OPEN_FIELD, field->id);
        note->shape = shape;
        note->situation = situation;
        note->is_local = place == PLACE_LOCALS;
        note->strays_from_seat |= field->id != key_of_whole(seat);
        bool is_pair = field->kind == ITEM_TABLE && field->listed == 2 && field->count == 2;
        for (int nth = 0; nth < 2; nth++)
            note->twins[nth] &= whole | (is_pair ? twins_of(scene, scene_entries(scene, field)[nth].id) : 0);
    }
}

void surveyor_note_decision(Surveyor *surveyor, const Scene *scene, uint64_t ask, int seat, int players) {
    const Item *view = &scene->items[PLACE_VIEW];
    surveyor->decisions++;
    note_item(surveyor, scene, view, ROOT_VIEW, players);
    for (uint32_t at = view->listed; at < view->count; at++) {
        Finding *field = find_note(surveyor, key_join(ROOT_VIEW, scene_entries(scene, view)[at].key));
        if (field) field->is_view_field = true;
    }
    uint64_t situation = key_join(ask ? ask : scene_outline(scene, view), (uint64_t)seat);
    take_note(surveyor, situation, NOTE_SITUATION, 0);
    note_open_fields(surveyor, scene, PLACE_STATE, situation, seat, players);
    note_open_fields(surveyor, scene, PLACE_LOCALS, situation, seat, players);
}

void surveyor_note_event(Surveyor *surveyor, const Scene *scene, const Item *event, uint64_t kind, int players) {
    note_item(surveyor, scene, event, key_join(ROOT_EVENT, kind), players);
}

void surveyor_note_settings(Surveyor *surveyor, const Scene *scene, const Item *settings) {
    surveyor->points++;
    for (const Item *entry = scene_entries(scene, settings); entry < scene_entries(scene, settings) + settings->count;
         entry++)
        take_note(surveyor, key_join(ROOT_SETTING, entry->key), NOTE_SETTING, entry->id);
}

static uint32_t traits_of_shape(const Finding *note, int64_t decisions) {
    bool has_lists = note->longest > 0, has_seats = note->most_players > 1, varies = note->id_count > 1;
    bool are_scalars = !(note->kinds & 1U << ITEM_TABLE);
    uint32_t traits = 0;
    if (has_lists && note->shortest == note->longest) traits |= TRAIT_FIXED;
    if (has_seats && !note->strays_from_players) traits |= TRAIT_PER_SEAT;
    if (has_lists && note->longest <= SHORT_LIST) traits |= TRAIT_SHORT;
    if (has_seats && varies && !note->strays_from_seats && note->has_last_seat) traits |= TRAIT_SEAT;
    if (has_seats && are_scalars && !(note->kinds & 1U << ITEM_NUMBER) && !note->has_flags &&
        note->id_count >= note->most_players && note->id_count <= MIN(note->most_players + 1, MOST_IDS - 1))
        traits |= TRAIT_MARKS;
    if (are_scalars && note->id_count <= FEW_VALUES) traits |= TRAIT_FEW;
    if (note->is_view_field && note->times < decisions) traits |= TRAIT_PARTIAL;
    int start = (int)CLAMP(note->first_number, 0, LARGEST_START);
    if (note->times == decisions && note->ids[0] == key_of_whole(start)) traits |= (uint32_t)(start + 1) * TRAIT_START;
    return traits;
}

// A field of the state that has not changed yet may in better play, and costs little to read.
static bool tells_more(const Surveyor *surveyor, const Finding *note) {
    const Finding *situation = find_note(surveyor, note->situation);
    if (situation && note->times < situation->times) return !note->twins[0] || !note->twins[1];
    return note->strays_from_seat && !(note->twins[0] && note->twins[1]) && (note->id_count > 1 || !note->is_local);
}

static void add_traits(Survey *survey, uint64_t key, uint32_t traits) {
    if (traits) key_map_set(&survey->traits, key, survey_traits(survey, key) | traits);
}

void surveyor_conclude(const Surveyor *surveyor, Survey *survey) {
    uint32_t allowed = survey->habits, useful = READS_EVENTS | RECALLS_ACTIONS | READS_TABLE;
    KeyMap telling;
    key_map_init(&telling);
    FOR_EACH (const Finding, note, surveyor->notes) {
        if (note->kind == NOTE_SHAPE) add_traits(survey, note->key, traits_of_shape(note, surveyor->decisions));
        if (note->is_view_field && note->kinds == 1U << ITEM_TABLE && note->id_count == 1 &&
            note->times == surveyor->decisions)
            add_traits(survey, key_join(note->key, note->ids[0]), TRAIT_NEEDLESS);
        if (survey_traits(survey, note->key) & TRAIT_PARTIAL) useful |= RECALLS_VIEWS;
        if (note->kind == NOTE_SETTING && (note->id_count > 1 || note->times < surveyor->points))
            add_traits(survey, note->key, TRAIT_SWEPT);
        if (note->kind != NOTE_OPEN_FIELD || !tells_more(surveyor, note)) continue;
        key_map_set(&telling, note->shape, 1);
        useful |= note->is_local ? READS_LOCALS : READS_STATE;
    }
    FOR_EACH (const Finding, note, surveyor->notes)
        if (note->kind == NOTE_OPEN_FIELD && !key_map_get(&telling, note->shape))
            add_traits(survey, note->shape, TRAIT_NEEDLESS);
    key_map_clear(&telling);
    survey->habits = allowed & useful;
}
